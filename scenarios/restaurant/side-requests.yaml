# yaml-language-server: $schema=../../schemas/scenario.schema.json
# A question that needs a look-up, then a request for a person.
id: side-requests
agent: restaurant
caller:
  script:
    - Is there anywhere to park?
    - I'd like to book a table.
    - Thanks, goodbye.
chaos:
  events:
    - ask_for_human: { turn: 2 }
expect:
  must_say: [free parking, call you back]
