# yaml-language-server: $schema=../schemas/scenario.schema.json
# The first line is long, so that even a slow reply to its opening words meets the rest of it.
id: margins
caller:
  script:
    - I would like to find out about all of the different things that you can do for a new customer like me.
    - Could you tell me more about that?
