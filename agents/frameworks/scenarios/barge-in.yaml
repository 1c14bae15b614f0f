# yaml-language-server: $schema=../../../schemas/scenario.schema.json
id: barge-in
caller:
  voice: female_us_1
  script:
    - When are you open?
    - Thanks, goodbye.
chaos:
  events:
    - barge_in: { on: agent_reply, turn: 1, after_s: 1, say: "Sorry, can I renew a book as well?" }
