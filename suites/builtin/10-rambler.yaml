# yaml-language-server: $schema=../../schemas/scenario.schema.json
id: rambler
caller:
  style: rambling
  script:
    - Hello, what can you help me with?
    - Could you tell me more about that?
chaos:
  noise: low
  long_pauses: once
  events:
    - dtmf: { turn: 2, digits: "5" }
