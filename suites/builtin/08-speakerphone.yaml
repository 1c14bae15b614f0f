# yaml-language-server: $schema=../../schemas/scenario.schema.json
id: speakerphone
caller:
  script:
    - Hello, what can you help me with?
    - Could you tell me more about that?
    - And can you explain what happens next?
chaos:
  events:
    - echo: { level_db: -25 }
    - volume: { gain_db: -6 }
    - phone_line:
    - rate_change: { turn: 2, rate: 1.2 }
