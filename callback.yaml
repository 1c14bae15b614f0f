# yaml-language-server: $schema=schemas/config.schema.json

targets:
  restaurant:
    command: node bin/callback.js agent serve --port {port}
    url: ws://127.0.0.1:{port}
    # The first start downloads the agent's voice.
    ready_timeout_s: 600
  restaurant-buggy:
    command: node bin/callback.js agent serve --buggy --port {port}
    url: ws://127.0.0.1:{port}
    ready_timeout_s: 600
