import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import wavefile from 'wavefile';
import { makeClip, trimSilence } from '../../src/audio/clip.ts';
import { isHum } from '../../src/audio/hum.ts';
import { meanPower } from '../../src/audio/level.ts';
import { BED_NAMES, synthesizeBed } from '../../src/audio/noise-beds.ts';
import { concat, PcmReader, toBytes } from '../../src/audio/pcm.ts';
import { Playout } from '../../src/audio/playout.ts';
import { StreamResampler } from '../../src/audio/resample.ts';
import { StaticDetector } from '../../src/audio/static-detector.ts';
import { decodeWav, encodeWav, ownWavSamples } from '../../src/audio/wav.ts';
import { randomStream } from '../../src/core/random.ts';
import { KNOWN_SPEECH } from '../support/known-speech.js';

fc.configureGlobal({ seed: 1 });

function tone(rateHz, seconds = 0.5) {
  return Array.from({ length: rateHz * seconds }, (_, i) => 0.5 * Math.sin((2 * Math.PI * 440 * i) / rateHz));
}

it('reads PCM the same wherever the bytes are split', async () => {
  const property = fc.property(
    fc.int16Array({ maxLength: 200 }),
    fc.iterator(fc.integer({ min: 1, max: 9 }), { minLength: Number.POSITIVE_INFINITY }),
    (samples, sizes) => {
      const [reader, bytes, pieces] = [new PcmReader(), toBytes(samples), []];
      for (let at = 0, size = 0; at < bytes.length; at += size) {
        size = sizes.next().value;
        pieces.push(reader.read(bytes.subarray(at, at + size)));
      }
      expect(concat(pieces)).toEqual(samples);
    },
  );
  await fc.assert(property);
});

it('plays out as a queue drained one sample at a time would', async () => {
  const step = fc.record({
    wait: fc.nat(30),
    samples: fc.option(fc.int16Array({ maxLength: 40 }), { freq: 4 }),
  });
  const property = fc.property(fc.array(step, { maxLength: 30 }), (steps) => {
    const [playout, heard] = [new Playout(), []];
    let queue = [];
    for (const { wait, samples } of steps) {
      const from = heard.length;
      for (let i = 0; i < wait; i++) heard.push(queue.shift() ?? 0);
      expect([...playout.read(from, heard.length)]).toEqual(heard.slice(from));
      playout.forgetBefore(heard.length);
      if (samples) playout.push(samples, heard.length);
      else expect([...playout.clear(heard.length)]).toEqual(queue);
      queue = samples ? [...queue, ...samples] : [];
    }
  });
  await fc.assert(property, { numRuns: 300 });
});

it('keeps long audio whole as its buffer moves and grows, and peeks what it reads', async () => {
  const step = fc.record({ gap: fc.nat(90_000), length: fc.nat(150_000), kept: fc.nat(50_000) });
  const property = fc.property(fc.array(step, { maxLength: 8 }), (steps) => {
    const [playout, all] = [new Playout(), new Int16Array(2_000_000)];
    let from = 0;
    for (const [index, { gap, length, kept }] of steps.entries()) {
      const [at, samples] = [playout.endSample + gap, new Int16Array(length).fill(index + 1)];
      playout.push(samples, at);
      all.set(samples, at);
      const to = at + length + 500;
      for (const got of [playout.read(from, to), playout.peek(from, to)])
        expect(Buffer.compare(toBytes(got), toBytes(all.subarray(from, to)))).toBe(0);
      from = Math.max(from, playout.endSample - kept);
      playout.forgetBefore(from);
    }
  });
  await fc.assert(property, { numRuns: 60 });
});

describe.each([8000, 11_025, 22_050, 24_000, 44_100, 48_000])('resampling at %i Hz', (rateHz) => {
  it('keeps time and level there and back, within 2 ms', () => {
    const [up, down] = [new StreamResampler(16_000, rateHz), new StreamResampler(rateHz, 16_000)];
    const input = concat([new Int16Array(3200), Int16Array.from(tone(16_000), (x) => x * 32_767)]);
    const frames = Array.from({ length: input.length / 320 }, (_, i) =>
      up.convert(input.slice(i * 320, (i + 1) * 320)),
    );
    expect(frames.every(({ length }) => Math.abs(length - rateHz / 50) < 1)).toBe(true);
    const output = concat(frames.map((frame) => down.convert(frame)));
    expect(Math.abs(output.length - input.length)).toBeLessThanOrEqual(1);
    const onset = (samples) => samples.findIndex((sample) => Math.abs(sample) > 8000);
    expect(Math.abs(onset(output) - onset(input))).toBeLessThan(32);
    expect(meanPower(output, 4000) / meanPower(input, 4000)).toBeCloseTo(1, 1);
  });
});

describe('WAV', () => {
  it('comes back as it was written, here and in another reader', async () => {
    const property = fc.property(fc.int16Array({ minLength: 1 }), (samples) => {
      expect(ownWavSamples(encodeWav(samples))).toEqual(samples);
      expect(new wavefile.WaveFile(encodeWav(samples)).getSamples(true, Int16Array)).toEqual(samples);
    });
    await fc.assert(property);
  });

  it.each([
    ['8', 8000, 1],
    ['16', 44_100, 2],
    ['24', 48_000, 2],
    ['32', 22_050, 1],
    ['32f', 48_000, 1],
    ['64', 16_000, 4],
    ['toMuLaw', 8000, 1],
    ['toALaw', 8000, 2],
  ])('decodes %s at %i Hz in %i channels to the same sound', (encoding, rateHz, channels) => {
    const wav = new wavefile.WaveFile();
    wav.fromScratch(
      channels,
      rateHz,
      '32f',
      channels > 1 ? Array(channels).fill(tone(rateHz)) : tone(rateHz),
    );
    if (encoding.startsWith('to')) wav[encoding]();
    else if (encoding === '8')
      wav.fromScratch(
        1,
        rateHz,
        '8',
        tone(rateHz).map((x) => Math.round(128 + 128 * x)),
      );
    else wav.toBitDepth(encoding);
    const decoded = decodeWav(wav.toBuffer());
    const error = tone(16_000).map((sample, i) => Math.abs(sample - decoded[i] / 32_768));
    expect(decoded).toHaveLength(8000);
    expect(Math.max(...error.slice(100, -100))).toBeLessThan(0.02);
  });
});

it('trims a recorded line to its speech, through room tone', () => {
  const random = randomStream('room');
  const padded = concat([new Int16Array(8000), KNOWN_SPEECH, new Int16Array(12_000)]);
  const trimmed = trimSilence(padded.map((sample) => sample + 60 * (random() - 0.5)));
  expect(Math.abs(trimmed.length - KNOWN_SPEECH.length)).toBeLessThan(0.03 * 16_000);
});

it('hums only what is spelled as a hum', () => {
  expect(['mm-hmm', 'Mhm.', 'mm hmm', 'Hmm', 'mmm'].every(isHum)).toBe(true);
  expect(['ham', 'M', 'okay', 'mm-hmm, go on'].some(isHum)).toBe(false);
});

it('makes the same noise beds in every release, or stored seeds would change meaning', () => {
  const hashes = Object.fromEntries(
    BED_NAMES.map((name) => [name, makeClip(synthesizeBed(name)).sha256.slice(0, 12)]),
  );
  expect(hashes).toMatchInlineSnapshot(`
    {
      "cafe": "8af21b9fbd2d",
      "car": "9c4162c68eff",
      "hum": "9a6446cfb1c2",
      "office": "76cf4f9d6603",
      "street": "dd11945e24d8",
      "wind": "53cb32fbfbe5",
    }
  `);
});

it('tells random bytes from speech that clips', () => {
  const random = randomStream('bytes');
  expect(new StaticDetector().isStatic(new Int16Array(4000).map(() => (random() - 0.5) * 65_535))).toBe(true);
  const clipped = KNOWN_SPEECH.map((sample) => Math.max(-32_768, Math.min(32_767, sample * 20)));
  expect(new StaticDetector().isStatic(clipped)).toBe(false);
});
