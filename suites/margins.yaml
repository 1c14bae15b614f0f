# yaml-language-server: $schema=../schemas/scenario.schema.json
# The first line is long, so that even a slow reply to its opening words meets the rest of it.
id: margins
caller:
  script:
    - I would like to know a bit more about what you can help me with and how long it usually takes.
    - Could you tell me more about that?
