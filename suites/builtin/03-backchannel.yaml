# yaml-language-server: $schema=../../schemas/scenario.schema.json
id: backchannel
caller:
  script:
    - Hello, what can you help me with?
    - Could you tell me more about that?
    - And can you explain what happens next?
chaos:
  events:
    - backchannel: { on: agent_reply, every: 1, after_s: 0.6 }
