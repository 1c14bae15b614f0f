# yaml-language-server: $schema=../../schemas/scenario.schema.json
# The caller changes the day at the read-back.
id: change-of-mind
agent: restaurant
caller:
  voice: male_us_1
  script:
    - A table for two on Friday at seven thirty, please. My name is Miller.
    - Yes, that is right.
    - Yes, that is right.
chaos:
  events:
    - change_mind: { turn: 2, say: "Actually, make it Sunday." }
expect:
  state:
    webhook: /verify
    match: { status: booked, day: sunday }
    timeout_s: 1
