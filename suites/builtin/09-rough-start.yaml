# yaml-language-server: $schema=../../schemas/scenario.schema.json
# The caller speaks as the call connects, adds words before the reply, changes the subject as the signal goes,
# and wants a person.
id: rough-start
caller:
  script:
    - Hello, what can you help me with?
    - Could you tell me more about that?
    - And can you explain what happens next?
chaos:
  events:
    - barge_in: { on: connect, say: "Hello, is anybody there?" }
    - barge_in: { on: thinking_gap, turn: 1, after_s: 0.2, say: "In a few words, please." }
    - outage: { turn: 2, duration_s: 1.5 }
    - change_mind: { turn: 2, say: "Actually, forget that. Can you tell me when you are open?" }
    - ask_for_human: { turn: 3 }
