# yaml-language-server: $schema=../../schemas/scenario.schema.json
# A call from a cafe, over a line that loses and delays packets.
id: bad-line
agent: restaurant
caller:
  voice: male_uk_1
  script:
    - Hello, can I book a table for two on Friday?
    - Around seven would be lovely.
    - Thanks, goodbye.
chaos:
  noise: { bed: cafe, snr_db: 15 }
  events:
    - packet_loss: { pct: 5, burst_ms: 60 }
    - jitter: { ms: 60 }
