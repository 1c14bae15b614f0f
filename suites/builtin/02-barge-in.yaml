# yaml-language-server: $schema=../../schemas/scenario.schema.json
# Every reply is cut in on, since some of an unknown agent's replies will be too short for it to land.
id: barge-in
caller:
  script:
    - Hello, what can you help me with?
    - Could you tell me more about that?
    - And can you explain what happens next?
chaos:
  events:
    - barge_in: { on: agent_reply, every: 1, after_s: 0.6, say: "Sorry, can you explain that again?" }
