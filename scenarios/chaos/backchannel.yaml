# yaml-language-server: $schema=../../schemas/scenario.schema.json
# The caller acknowledges every reply, with a hum or a word.
id: backchannel
agent: restaurant
caller:
  voice: female_uk_1
  script:
    - Hello, I need to move my booking.
    - It's D X 7 Q 2.
    - Thanks, goodbye.
chaos:
  events:
    - backchannel: { on: agent_reply, turn: 1, after_s: 1 }
    - backchannel: { on: agent_reply, turn: 2, after_s: 0.8, say: [okay, right, yeah] }
