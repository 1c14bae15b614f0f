# yaml-language-server: $schema=../../schemas/scenario.schema.json
id: hesitation
caller:
  script:
    - Hello, what can you help me with?
    - Could you tell me more about that?
    - And can you explain what happens next?
chaos:
  events:
    - pause: { turn: 2, after: about, duration_s: 0.6 }
    - repeat_request: { turn: 3 }
