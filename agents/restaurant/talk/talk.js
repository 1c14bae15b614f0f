const SAMPLE_RATE_HZ = 16000;
const button = document.getElementById('call');
const statusLine = document.getElementById('status');
const transcript = document.getElementById('transcript');
let socket;

function createSpeaker(context) {
  const playing = new Set();
  let queueEndS = 0;
  return {
    play(samples) {
      const buffer = context.createBuffer(1, samples.length, SAMPLE_RATE_HZ);
      buffer.getChannelData(0).set(Float32Array.from(samples, (sample) => sample / 32768));
      const source = new AudioBufferSourceNode(context, { buffer });
      source.connect(context.destination);
      source.onended = () => playing.delete(source);
      playing.add(source);
      queueEndS = Math.max(queueEndS, context.currentTime);
      source.start(queueEndS);
      queueEndS += buffer.duration;
    },
    clear() {
      for (const source of playing) source.stop();
      queueEndS = 0;
    },
  };
}

function show({ speaker, text }) {
  const line = document.createElement('li');
  line.className = speaker;
  line.textContent = text;
  transcript.append(line);
}

async function call() {
  const stream = await navigator.mediaDevices.getUserMedia({ audio: { echoCancellation: true } });
  const context = new AudioContext({ sampleRate: SAMPLE_RATE_HZ });
  await context.audioWorklet.addModule('/microphone.js');
  const microphone = new AudioWorkletNode(context, 'microphone', { numberOfOutputs: 0 });
  context.createMediaStreamSource(stream).connect(microphone);
  const speaker = createSpeaker(context);

  transcript.replaceChildren();
  socket = new WebSocket(`ws://${location.host}`);
  socket.binaryType = 'arraybuffer';
  socket.onopen = () => {
    microphone.port.onmessage = ({ data }) => socket?.send(data);
    button.textContent = 'Hang up';
    statusLine.textContent = 'Connected';
  };
  socket.onmessage = ({ data }) => {
    if (data instanceof ArrayBuffer) return speaker.play(new Int16Array(data));
    const message = JSON.parse(data);
    if (message.type === 'clear') speaker.clear();
    if (message.type === 'transcript') show(message);
  };
  socket.onclose = () => {
    socket = undefined;
    for (const track of stream.getTracks()) track.stop();
    context.close();
    button.textContent = 'Call';
    statusLine.textContent = 'Call ended';
  };
}

button.onclick = async () => {
  if (socket) return socket.close(1000);
  button.disabled = true;
  try {
    await call();
  } catch (error) {
    statusLine.textContent = `Cannot use the microphone: ${error.message}`;
  }
  button.disabled = false;
};
