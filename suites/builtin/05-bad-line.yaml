# yaml-language-server: $schema=../../schemas/scenario.schema.json
id: bad-line
caller:
  script:
    - Hello, what can you help me with?
    - Could you tell me more about that?
    - And can you explain what happens next?
chaos:
  noise: { bed: street, snr_db: 20 }
  events:
    - packet_loss: { pct: 3 }
    - jitter: { ms: 40 }
