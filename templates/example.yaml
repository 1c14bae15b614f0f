# yaml-language-server: $schema=../.callback/scenario.schema.json

id: example
agent: my-agent
caller:
  voice: female_us_1
  script:
    - Hi, I'd like to book a table for two.
    - Seven thirty, please.
    - That's all for now, goodbye.
chaos:
  noise: { bed: cafe, snr_db: 20 }
  events:
    # The agent should stop, and then answer.
    - barge_in: { on: agent_reply, turn: 1, after_s: 0.8, say: "Sorry, it's for Saturday evening." }
    # The agent should talk straight through this.
    - backchannel: { on: agent_reply, turn: 2, after_s: 1 }
# What the agent must say, and limits that replace the profile's:
# expect:
#   entities_spoken: [{ time: "7:30 pm" }]
#   thresholds: { response_latency_p95_s: 1.5, time_to_yield_p95_s: 0.6 }
