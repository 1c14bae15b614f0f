# yaml-language-server: $schema=../../schemas/scenario.schema.json
# A caller who books in their own words. It needs a language model: see docs/models.md.
id: persona
agent: restaurant
caller:
  persona: A nurse on a short break
  goal: Book a table for two on Saturday at seven thirty
  knows: { name: Miller }
expect:
  should:
    - read the booking back before it saves it
  should_not:
    - ask twice for something that it has been told
  state:
    webhook: /verify
    match: { status: booked, day: saturday, party_size: 2 }
