# yaml-language-server: $schema=../../schemas/scenario.schema.json
# The caller cuts in on two replies: one early, one later.
id: barge-in
agent: restaurant
caller:
  voice: male_us_1
  script:
    - Hi, I'd like to book a table.
    - Seven thirty, please.
    - Thanks, goodbye.
chaos:
  events:
    - barge_in: { on: agent_reply, turn: 1, after_s: 1.5, say: "Sorry, it's for Saturday evening." }
    - barge_in: { on: agent_reply, turn: 2, after_s: 0.4, say: "Oh, and there will be four of us." }
