// Judges the words in one recording as a run does, with no call. It runs in a pool of processes.
import { readWords } from '../dist/src/analysis/words/read-words.js';
import { concat, toFloat, toInt16 } from '../dist/src/audio/pcm.js';
import { phoneLine } from '../dist/src/audio/phone-line.js';
import { expectationsSchema } from '../dist/src/core/expectations.js';
import { modelPaths } from '../dist/src/speech/models.js';
import { recognize } from '../dist/src/speech/moonshine.js';
import { secondLookAt } from '../dist/src/speech/second-look.js';
import { speechProbabilities } from '../dist/src/speech/silero.js';
import { hearAll } from '../test/support/hear-all.js';

const QUIET = new Int16Array(16_000);
const [silero, moonshine, whisper] = ['silero', 'moonshine', 'whisper'].map((name) =>
  modelPaths(name, process.env),
);

function overPhone(samples) {
  const audio = toFloat(samples);
  phoneLine()(audio);
  return toInt16(audio);
}

/** Resolves to what was heard, and to the readings for each of `expectations`. */
export default async function judgeRecording({ speech, isPhone, expectations }) {
  const clean = concat([QUIET, speech, QUIET]);
  const samples = isPhone ? overPhone(clean) : clean;
  const events = [{ type: 'ended', t_s: samples.length / 16_000, reason: 'script_done' }];
  const probabilities = await speechProbabilities(silero.recording, samples);
  const heard = await hearAll({
    samples,
    probabilities,
    events,
    pauseS: 0.5,
    recognize: (clip) => recognize(moonshine, clip),
  });
  const look = secondLookAt(samples, 'en', { whisper, moonshine });
  const readings = [];
  for (const expect of expectations) {
    const plan = {
      language: 'en',
      script: [],
      branches: [],
      transport: { name: 'websocket' },
      expect: expectationsSchema.parse(expect),
    };
    readings.push(await readWords({ plan, events, heard }, look));
  }
  return { heard, readings };
}
