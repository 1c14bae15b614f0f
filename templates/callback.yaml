# yaml-language-server: $schema=.callback/config.schema.json

targets:
  my-agent:
    # Where your agent listens. It gets and sends raw PCM16 mono audio.
    # `callback agent serve` starts the bundled agent at this address.
    url: ws://127.0.0.1:8765
    sample_rate: 16000
    # Callback can start the agent, wait for it and stop it:
    # command: npm start
    # Secrets stay in the environment, or in a .env file beside this one:
    # headers_env: {Authorization: AGENT_AUTH}
  # An agent on a framework is called in that framework's own protocol:
  # my-livekit-agent: {transport: livekit, agent_name: my-agent}
  # my-pipecat-bot: {transport: pipecat, url: "ws://127.0.0.1:7860/ws-client"}
  # my-twilio-agent: {transport: twilio-stream, url: "http://127.0.0.1:5050/voice"}
# How fast the agent must reply and stop: strict (1.5 s and 0.6 s), typical (2.5 and 1.2) or relaxed (4 and 2).
profile: strict
# Persona callers and judges use Gemini, with GEMINI_API_KEY in .env. For another model:
# providers: {llm: {name: ollama, model: llama3.2}}
