# yaml-language-server: $schema=../../schemas/scenario.schema.json
# The caller goes quiet instead of answering.
id: silent-caller
agent: restaurant
caller:
  voice: female_us_1
  script:
    - Hi, I'd like to book a table.
    - Sorry, I'll call back later, goodbye.
chaos:
  events:
    - silence: { on: caller_turn, turn: 2, duration_s: 9 }
