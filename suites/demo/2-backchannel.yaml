# yaml-language-server: $schema=../../schemas/scenario.schema.json
# The caller says "mm-hmm" during the agent's first reply.
id: backchannel
caller:
  script:
    - Hi, I'd like to book a table.
chaos:
  events:
    - backchannel: { on: agent_reply, turn: 1, after_s: 1 }
