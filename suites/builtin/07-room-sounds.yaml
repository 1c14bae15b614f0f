# yaml-language-server: $schema=../../schemas/scenario.schema.json
# Sounds that are not for the agent: while it thinks, while it speaks, and while it waits.
id: room-sounds
caller:
  script:
    - Hello, what can you help me with?
    - Could you tell me more about that?
    - And can you explain what happens next?
chaos:
  events:
    - cough: { on: thinking_gap, every: 2, after_s: 0.2 }
    - cough: { on: agent_reply, every: 1, after_s: 0.6, sound: throat }
    - side_talk: { on: caller_turn, turn: 3 }
