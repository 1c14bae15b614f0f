import { availableParallelism } from 'node:os';
import Tinypool from 'tinypool';
import { readBackCases } from './read-back-cases.js';
import { speakAll } from './voices.js';

const SENTENCES = 250;
const VERDICTS = { said: 'pass', corrected: 'pass', unsure: 'review' };

/** Judges each case's recording clean and through a phone line, against each of its expectations. */
export async function judgeAll(cases, expectationsOf) {
  const clips = await speakAll(cases);
  const pool = new Tinypool({
    filename: new URL('judge-recording.js', import.meta.url).href,
    runtime: 'child_process',
    serialization: 'advanced',
    maxThreads: availableParallelism(),
  });
  const tasks = cases.flatMap((known, i) =>
    [false, true].map(async (isPhone) => {
      const judged = await pool.run({ speech: clips[i], isPhone, expectations: expectationsOf(known, i) });
      return { ...known, isPhone, ...judged };
    }),
  );
  return Promise.all(tasks).finally(() => pool.destroy());
}

export function judgeReadBacks(cases) {
  const expectationsOf = ({ kind, value, slip, miscount }) =>
    [value, slip, miscount].map((wanted) => ({ facts: [{ kind, value: wanted }] }));
  return judgeAll(cases, expectationsOf);
}

export default async function readBacks({ seed, trials = SENTENCES }) {
  const judged = await judgeReadBacks(readBackCases('held-out', Number(trials), seed));
  const row = (name, side, verdicts, atMost) => {
    const counted = (wanted) =>
      judged.filter(({ readings }) => wanted.includes(VERDICTS[readings[side][0].outcome] ?? 'fail'));
    const hits = counted(verdicts);
    for (const { voice, text, readings } of atMost === 0 ? hits : [])
      console.error(name, voice, text, readings[side][0]);
    const detail = `${hits.length} of ${judged.length}; ${counted(['review']).length} sent to review`;
    return { name: `${name} (%)`, value: (100 * hits.length) / judged.length, atMost, detail };
  };
  return [
    row('right read-backs failed', 0, ['fail'], 0),
    row('right read-backs sent to review', 0, ['review'], 10),
    row('wrong read-backs passed', 1, ['pass'], 0),
    row('wrong read-backs not failed outright', 1, ['pass', 'review'], 15),
    row('read-backs with a symbol too many or few passed', 2, ['pass'], 0),
  ];
}
