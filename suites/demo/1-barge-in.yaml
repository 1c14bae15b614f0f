# yaml-language-server: $schema=../../schemas/scenario.schema.json
# The caller cuts in on the agent's first reply.
id: barge-in
caller:
  script:
    - Hi, I'd like to book a table.
chaos:
  events:
    - barge_in: { on: agent_reply, turn: 1, after_s: 0.8, say: "Sorry, it's for Saturday evening." }
