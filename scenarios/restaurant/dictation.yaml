# yaml-language-server: $schema=../../schemas/scenario.schema.json
# The caller pauses in the middle of a code, which must then be read back right.
id: dictation
agent: restaurant
caller:
  voice: female_uk_1
  script:
    - Hello, I need to move my booking.
    - It's H 5 L 8 3.
chaos:
  events:
    - pause: { turn: 2, duration_s: 0.9 }
expect:
  entities_spoken: [H5L83]
