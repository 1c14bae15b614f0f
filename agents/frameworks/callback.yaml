# yaml-language-server: $schema=../../schemas/config.schema.json
# The example agents, as Callback starts and calls them. docs/transports.md has the set-up.

profile: typical
targets:
  pipecat:
    transport: pipecat
    command: python pipecat_bot.py --host 127.0.0.1 --port {port}
    url: ws://127.0.0.1:{port}/ws-client
  pipecat-twilio:
    transport: twilio-stream
    command: python pipecat_bot.py --host 127.0.0.1 --port {port} --transport twilio --proxy 127.0.0.1:{port}
    url: http://127.0.0.1:{port}/
  livekit:
    transport: livekit
    command: python livekit_agent.py start
    agent_name: library
