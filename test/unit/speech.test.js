import { describe, expect, it } from 'vitest';
import { measureEnvelope } from '../../src/analysis/envelope.ts';
import { findSpeech } from '../../src/analysis/find-speech.ts';
import { finishSpeech } from '../../src/audio/clip.ts';
import { synthesizeHum } from '../../src/audio/hum.ts';
import { meanPower } from '../../src/audio/level.ts';
import { BED_NAMES, synthesizeBed } from '../../src/audio/noise-beds.ts';
import { concat, toBytes } from '../../src/audio/pcm.ts';
import { VOICES } from '../../src/core/voices.ts';
import { CallerVoice } from '../../src/speech/caller-voice.ts';
import { ClipCache } from '../../src/speech/clip-cache.ts';
import { modelPaths } from '../../src/speech/models.ts';
import { recognize } from '../../src/speech/moonshine.ts';
import { speechProbabilities } from '../../src/speech/silero.ts';
import { asSpoken } from '../../src/words/as-spoken.ts';
import { makeProject } from '../support/cli.js';
import { KNOWN_SPEECH, repeated } from '../support/known-speech.js';

const quiet = (seconds) => new Int16Array(seconds * 16_000);
const probabilitiesOf = (samples) =>
  speechProbabilities(modelPaths('silero', process.env).recording, samples);
const soundsIn = async (samples) =>
  findSpeech(measureEnvelope(samples), await probabilitiesOf(samples)).sounds;
const wordsIn = (samples) => recognize(modelPaths('moonshine', process.env), samples);

describe('speech edges, with the real Silero', () => {
  // The second sentence is cut inside the vowel of "table".
  const CUT_S = 0.3;
  const track = concat([
    quiet(2.013),
    KNOWN_SPEECH,
    quiet(3),
    KNOWN_SPEECH.subarray(0, CUT_S * 16_000),
    quiet(3),
  ]);
  const secondS = 5.013 + KNOWN_SPEECH.length / 16_000;

  async function expectEdges(samples, toleranceS) {
    const sounds = await soundsIn(samples);
    expect(sounds).toHaveLength(2);
    const errorsS = [
      sounds[0].start_s - 2.013,
      sounds[1].start_s - secondS,
      sounds[1].end_s - secondS - CUT_S,
    ];
    expect(Math.max(...errorsS.map(Math.abs))).toBeLessThanOrEqual(toleranceS);
  }

  it.each([1, 0.03])('are within 10 ms on a clean line at a gain of %d', (gain) =>
    expectEdges(
      track.map((sample) => Math.round(sample * gain)),
      0.01,
    ),
  );

  it('are within 10 ms over a constant offset', () =>
    expectEdges(
      track.map((sample) => sample + 40),
      0.01,
    ));

  it.each(BED_NAMES)('are within 25 ms with %s ambience 25 dB under the voice', (name) => {
    const bed = synthesizeBed(name);
    const gain = Math.sqrt(meanPower(KNOWN_SPEECH) / meanPower(bed)) * 10 ** (-25 / 20);
    return expectEdges(
      track.map((sample, i) => sample + gain * bed[i % bed.length]),
      0.025,
    );
  });

  it('finds the scrap of a word that a cut leaves after a pause', async () => {
    const scrap = KNOWN_SPEECH.subarray(4000, 4400);
    const sounds = await soundsIn(concat([quiet(1), KNOWN_SPEECH, quiet(0.3), scrap, quiet(2)]));
    expect(sounds.at(-1).end_s).toBeCloseTo(1.325 + KNOWN_SPEECH.length / 16_000, 2);
  });

  it('finds a reply that is 20 dB quieter than the others', async () => {
    const soft = KNOWN_SPEECH.map((sample) => sample / 10);
    const sounds = await soundsIn(concat([repeated(2), quiet(3), soft, quiet(3)]));
    expect(sounds.at(-1).start_s).toBeCloseTo((2 * KNOWN_SPEECH.length) / 16_000 + 3, 1);
  });

  it('finds no speech in silence, a tone or a street', async () => {
    const beep = quiet(3).map((_, i) => 8000 * Math.sin(i / 3));
    for (const samples of [quiet(3), beep, synthesizeBed('street')])
      expect(await soundsIn(samples)).toEqual([]);
  });
});

it.each(Object.entries(VOICES))(
  'the hum of %s is speech to Silero and "mm-hmm" to the recogniser',
  async (_, { pitchHz }) => {
    const hum = finishSpeech(synthesizeHum(pitchHz));
    const probabilities = await probabilitiesOf(concat([quiet(0.5), hum, quiet(0.5)]));
    expect(probabilities.filter((probability) => probability > 0.5).length).toBeGreaterThanOrEqual(8);
    expect(await wordsIn(hum)).toMatch(/^(mm-hmm|uh-huh)/i);
  },
);

it('speaks a line to the same bytes in two processes, and then from the cache with no model', async () => {
  const speak = async (cacheDir, env) => {
    const voice = new CallerVoice(new ClipCache(cacheDir), { env });
    return voice.speak('It costs $40.', 'bm_george', 1).finally(() => voice.close());
  };
  const cacheDir = makeProject();
  const first = await speak(cacheDir, process.env);
  const second = await speak(makeProject(), process.env);
  const cached = await speak(cacheDir, {
    CALLBACK_MODEL_DIR: makeProject(),
    HF_ENDPOINT: 'http://127.0.0.1:9',
  });
  for (const again of [second, cached]) expect(Buffer.compare(toBytes(again), toBytes(first))).toBe(0);
  expect(await wordsIn(first)).toMatch(/costs? (\$40|(40|forty) dollars)/i);
});

it.each([
  ['Call 555-0142.', 'Call 5 5 5, 0 1 4 2.'],
  ['It is DX7Q2, at 7PM', 'It is D X 7 Q 2, at 7PM'],
  ['Dr. Lee, $4.50 at 7:00 p.m.', 'Dr Lee, 4 dollars 50 at 7 pm'],
])('reads "%s" as a caller would', (written, spoken) => {
  expect(asSpoken(written)).toBe(spoken);
});
