// What every transport must do. A clause gets `ring`, which places a call and resolves once the far end has it.
import { expect, vi } from 'vitest';
import { meanPower, powerToDb } from '../../src/audio/level.ts';
import { concat } from '../../src/audio/pcm.ts';

const TONE = { hz: 500, seconds: 0.6, levelDb: -20 };

function tone(rateHz) {
  const peak = 32_768 * Math.SQRT2 * 10 ** (TONE.levelDb / 20);
  return Int16Array.from(
    { length: TONE.seconds * rateHz },
    (_, i) => peak * Math.sin((2 * Math.PI * TONE.hz * i) / rateHz),
  );
}

/** Sends the tone between silences, 20 ms at a time and at real time, until `signal` aborts. */
function stream(send, rateHz, signal) {
  const samples = concat([new Int16Array(rateHz / 2), tone(rateHz)]);
  let at = 0;
  const timer = setInterval(() => {
    const frame = new Int16Array(rateHz / 50);
    frame.set(samples.subarray(at, at + frame.length));
    at += frame.length;
    send(frame);
  }, 20);
  signal.addEventListener('abort', () => clearInterval(timer));
}

/** Medians over 20 ms blocks, since a jitter buffer may stretch or drop a few. */
function expectTone(pieces, rateHz) {
  const samples = concat(pieces);
  const length = rateHz / 50;
  const blocks = Array.from({ length: samples.length / length }, (_, i) =>
    samples.subarray(i * length, (i + 1) * length),
  );
  const loud = blocks.filter((block) => powerToDb(meanPower(block)) > TONE.levelDb - 15);
  const median = (measure) => loud.map(measure).sort((a, b) => a - b)[loud.length >> 1];
  const cycles = (block) => block.filter((sample, i) => sample >= 0 && block[i - 1] < 0).length;
  expect(loud.length * 0.02).toBeGreaterThan(TONE.seconds * 0.7);
  expect(Math.abs(median((block) => powerToDb(meanPower(block))) - TONE.levelDb)).toBeLessThan(2);
  expect(Math.abs(median(cycles) * 50 - TONE.hz)).toBeLessThanOrEqual(50);
}

export const CLAUSES = {
  async 'opens once, and tells the far end which call and run it is'({ ring }) {
    const { far, heard } = await ring();
    expect([far.callId, far.runId, heard.opened]).toEqual(['contract--t1', 'contract-run', 1]);
  },

  async "carries the caller's audio at its pitch, level and length"({ ring, eventually, signal }) {
    const { line, far } = await ring();
    const pieces = [];
    far.on('audio', (samples) => pieces.push(samples));
    stream((frame) => line.send(frame), 16_000, signal);
    await eventually(() => expectTone(pieces, far.rateHz));
  },

  async "carries the agent's audio at its pitch, level and length"({ ring, eventually, signal }) {
    const { far, heard } = await ring();
    stream(far.audio, far.rateHz, signal);
    await eventually(() => expectTone(heard.audio, 16_000));
  },

  async 'passes a clear on in its place in the audio, if it has a queue to clear'({ ring, eventually }) {
    const { far, heard } = await ring();
    if (!far.clear) return expect(heard.clearedAfter).toEqual([]);
    far.audio(tone(far.rateHz));
    far.clear();
    far.audio(tone(far.rateHz));
    await eventually(() => expect(heard.clearedAfter).toEqual([TONE.seconds * 16_000]));
  },

  async 'carries keys in order'({ ring, eventually }) {
    const { line, far } = await ring();
    const keys = [];
    far.on('key', (key) => keys.push(key));
    for (const [count, key] of [...'7*#A'].entries()) {
      line.press(key);
      await eventually(() => expect(keys).toHaveLength(count + 1));
    }
    expect(keys.join('')).toBe('7*#A');
  },

  async "reports the agent's hang-up, once"({ ring, eventually }) {
    const { line, far, heard } = await ring();
    await far.hangUp();
    await eventually(() => expect(heard.ends).not.toEqual([]));
    expect([await line.hangUp(), heard.ends]).toEqual([undefined, [{ reason: 'agent_hangup' }]]);
  },

  async 'ends the call at the far end when the caller hangs up, however often'({ ring, eventually }) {
    const { line, far, heard } = await ring();
    const onEnd = vi.fn();
    far.on('end', onEnd);
    await Promise.all([line.hangUp(), line.hangUp()]);
    line.send(new Int16Array(320));
    await eventually(() => expect(onEnd).toHaveBeenCalled());
    expect(heard.ends).toEqual([]);
  },

  async 'says nothing more after a hang-up that comes before the answer'({ dial }) {
    const { line, heard } = dial();
    await line.hangUp();
    expect(heard).toMatchObject({ opened: 0, ends: [] });
  },

  async 'tells a broken line from a hang-up, and then a dead address from both'({
    ring,
    dial,
    eventually,
    closeFarEnd,
  }) {
    const { far, heard } = await ring();
    await far.drop();
    await eventually(() =>
      expect(heard.ends).toMatchObject([{ reason: 'connection_lost', detail: expect.any(String) }]),
    );
    closeFarEnd();
    const again = dial();
    await eventually(() => expect(again.heard.ends).toMatchObject([{ reason: 'no_connection' }]));
    expect(again.heard.ends[0].detail).toContain('nothing is listening');
  },
};

/** Runs one clause. `listen(onCall)` starts the far end, and `open(url)` the transport that is tested. */
export async function holdTo(clause, { listen, open, patienceMs = 15_000 }) {
  const eventually = (check) => vi.waitFor(check, { timeout: patienceMs, interval: 20 });
  const [calls, lines, done] = [[], [], new AbortController()];
  const farEnd = await listen((call) => calls.push(call));
  const transport = await open(farEnd.url, { runId: 'contract-run', scrub: (text) => text });
  const dial = () => {
    const heard = { opened: 0, audio: [], clearedAfter: [], ends: [] };
    const line = transport.dial('contract--t1', {
      ...{ mark() {}, report() {}, late() {} },
      opened: () => heard.opened++,
      audio: (samples) => heard.audio.push(samples),
      trackAudio: (_, samples) => heard.audio.push(samples),
      clear: () => heard.clearedAfter.push(concat(heard.audio).length),
      closed: (end) => heard.ends.push(end),
    });
    lines.push(line);
    return { line, heard };
  };
  const ring = async () => {
    const placed = dial();
    await vi.waitFor(() => expect(calls.length * placed.heard.opened).toBeGreaterThan(0), {
      timeout: 15_000,
      interval: 20,
    });
    return { ...placed, far: calls[0] };
  };
  try {
    await clause({ ring, dial, eventually, signal: done.signal, closeFarEnd: farEnd.close });
  } finally {
    done.abort();
    await Promise.all(lines.map((line) => line.hangUp()));
    await Promise.all([transport.close(), farEnd.close()]);
  }
}
