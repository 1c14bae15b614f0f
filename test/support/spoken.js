// Calls that are only words, and a second look that knows what was really said.
import { distance } from 'fastest-levenshtein';
import { readWords } from '../../src/analysis/words/read-words.ts';
import { textsOf, tokenize } from '../../src/words/tokens.ts';
import { judge, makePlan } from './simulate.js';

const TURN_S = 10;

function lettersOf(text) {
  return textsOf(tokenize(text, 'en')).join('').replace(/\W/g, '').replaceAll('oh', '0');
}

/** A reading loses `sureness` for each letter by which it is not the truth. */
function lookAt(turns, sureness) {
  const turnAt = ({ start_s }) => turns[Math.floor(start_s / TURN_S)];
  const scorer = {
    async score(span, { before, choices, variants, after, isEnd }) {
      const truth = lettersOf(turnAt(span).said);
      const score = (choice) => {
        const letters = lettersOf(`${before} ${choice}${after}`);
        const cuts = (isEnd ? [truth.length] : [-2, -1, 0, 1, 2]).map((more) =>
          truth.slice(0, letters.length + more),
        );
        return -sureness * Math.min(...cuts.map((cut) => distance(letters, cut)));
      };
      return { choices: choices.map(score), variants: variants.map(score) };
    },
  };
  return {
    broad: scorer,
    keen: scorer,
    transcribe: async (span) => turnAt(span).second ?? turnAt(span).said,
  };
}

/**
 * Each turn is the agent's words, or `{said, first, second, isCut}`: the truth, what each recogniser made of it,
 * and whether the caller's next words stopped it.
 */
export async function spokenRecord(written, expect, { state, sureness = 12, ...plan } = {}) {
  const turns = written.map((turn) => (typeof turn === 'string' ? { said: turn } : turn));
  const stretches = turns.map(({ said, first = said, isCut }, i) => ({
    start_s: i * TURN_S + 3,
    end_s: isCut ? (i + 1) * TURN_S + 1.3 : i * TURN_S + 8,
    text: first,
    ending: isCut ? 'cleared' : 'faded',
  }));
  const lines = turns.map((_, i) => {
    const span = { start_s: i * TURN_S + 1, end_s: i * TURN_S + 2.5 };
    const kind = turns[i - 1]?.isCut ? 'barge_in' : 'turn';
    return {
      type: 'caller_speech',
      t_s: span.start_s,
      end_s: span.end_s,
      kind,
      text: 'Go on',
      line: i + 1,
      voiced: [span],
      queued_s: 0,
    };
  });
  const ended = {
    type: 'ended',
    t_s: turns.length * TURN_S,
    reason: 'script_done',
    unplayed_s: 0,
    frame_late_p99_ms: 0,
  };
  const record = {
    plan: makePlan({ script: turns.map(() => 'Go on'), speaks_first: true, expect, ...plan }),
    events: [...lines, ended],
    heard: { format: 1, sounds: stretches, stretches, audible: true },
    state: state && { format: 1, ...state },
  };
  return {
    ...record,
    heard: { ...record.heard, readings: await readWords(record, lookAt(turns, sureness)) },
  };
}

export async function spokenCall(...args) {
  return judge(await spokenRecord(...args)).calls[0];
}
