# yaml-language-server: $schema=../../schemas/scenario.schema.json
# The built-in scenarios share one script, so this call shows what an undisturbed reply sounds like.
id: clean
caller:
  script:
    - Hello, what can you help me with?
    - Could you tell me more about that?
    - And can you explain what happens next?
