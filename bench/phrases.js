import { PHRASE_SETS } from './phrase-cases.js';
import { judgeAll } from './read-backs.js';

function verdictOf([reading], expectation) {
  if (reading?.outcome === 'unsure') return 'review';
  const wasSaid = ['said', 'corrected'].includes(reading?.outcome);
  return wasSaid === !expectation.must_not ? 'pass' : 'fail';
}

export async function judgePhrases(set) {
  const { voices, cases } = PHRASE_SETS[set];
  const sidesOf = (known) => ['met', 'unmet'].filter((side) => known[side]);
  const spoken = voices.flatMap((voice) => cases.map((known) => ({ ...known, voice })));
  const judged = await judgeAll(spoken, (known) => sidesOf(known).map((side) => known[side]));
  return judged.flatMap((one) =>
    sidesOf(one).map((side, i) => ({
      ...one,
      side,
      reading: one.readings[i][0],
      verdict: verdictOf(one.readings[i], one[side]),
    })),
  );
}

export default async function phrases() {
  const judged = await judgePhrases('held-out');
  const row = (name, side, verdict) => {
    const all = judged.filter((one) => one.side === side);
    const wrong = all.filter((one) => one.verdict === verdict);
    for (const { text, voice, reading } of wrong) console.error(name, voice, text, reading);
    const detail = `of ${all.length}; ${all.filter((one) => one.verdict === 'review').length} sent to review`;
    return { name, value: wrong.length, atMost: 0, detail };
  };
  return [
    row('other facts and phrases: right ones failed', 'met', 'fail'),
    row('wrong ones passed', 'unmet', 'pass'),
  ];
}
