# yaml-language-server: $schema=../../schemas/config.schema.json
# A call in Spanish. It needs espeak-ng. Run it with: npx callback run examples/spanish/scenarios
cache_dir: ../../.callback/cache
targets:
  olivo:
    command: node ../../bin/callback.js agent serve --language es --port {port}
    url: ws://127.0.0.1:{port}
    ready_timeout_s: 600
