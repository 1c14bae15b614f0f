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

concurrency: 4
