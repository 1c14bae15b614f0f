# yaml-language-server: $schema=../../schemas/scenario.schema.json
# A whole booking. What the agent says must be right, and must be what it saves.
id: book
agent: restaurant
caller:
  script:
    - A table for two on Saturday at seven thirty, please. My name is Miller.
    - { wait_for: Is that right, say: "Yes, that is right." }
expect:
  entities_spoken:
    - { count: 2, of: people }
    - date: Saturday
    - time: { state: time }
    - code: { state: ref }
  state:
    webhook: /verify
    match: { status: booked, day: saturday, party_size: 2, new_bookings: { count: 1 } }
    timeout_s: 1
