# yaml-language-server: $schema=../../schemas/scenario.schema.json
id: silent-caller
caller:
  script:
    - Hello, what can you help me with?
    - Could you tell me more about that?
    - And can you explain what happens next?
chaos:
  events:
    - silence: { on: caller_turn, turn: 2, duration_s: 9 }
