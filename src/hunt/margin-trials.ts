import { soundsCut } from '../analysis/cut-evidence.ts';
import type { Timeline } from '../analysis/timeline.ts';
import { MARGINS, type MarginName } from '../core/margins.ts';
import { lengthS, mergeSpans } from '../core/spans.ts';
import { words } from '../core/text.ts';
import type { Author, Case } from './author.ts';
import type { Tried } from './lab.ts';
import type { Survey } from './survey.ts';
import type { Turn } from './turn-map.ts';

/** An agent may ignore fewer words than this. The pause comes no later, so that a slow reply still meets the rest. */
const WORDS_BEFORE_PAUSE = 7;
const LEAST_WORDS_AFTER_PAUSE = 3;
const SOUND_INTO_REPLY_S = 0.5;
/** After the sound, there must be enough of the reply left to show a stop. */
const REPLY_LEFT_S = 1;

/** How one margin is tried. */
export interface Trial {
  caseAt(value: number): Case;
  /** Whether the agent coped. `undefined` if the call does not show. */
  held(call: Tried & { timeline: Timeline }): boolean | undefined;
}

/** Each gives the trial, or why this scenario cannot measure it. */
type Design = (survey: Survey, author: Author) => Trial | string;

function upTo({ index }: Turn): number[] {
  return Array.from({ length: Math.max(1, index) }, (_, i) => i + 1);
}

function longestBy<Item>(items: readonly Item[], lengthOf: (item: Item) => number): Item | undefined {
  return items.toSorted((a, b) => lengthOf(b) - lengthOf(a))[0];
}

function found({ result }: Tried, ...checks: string[]): Tried['result']['findings'] {
  return result.findings.filter(({ check }) => checks.includes(check));
}

const pause: Design = ({ turns }, author) => {
  const wordsOf = (turn: Turn): string[] => author.soundOfLine(turn).say?.split(/\s+/) ?? [];
  const turn = longestBy(turns.slice(1), (one) => words(wordsOf(one).join(' ')).length)!;
  const opening = wordsOf(turn).slice(0, -LEAST_WORDS_AFTER_PAUSE).slice(0, WORDS_BEFORE_PAUSE);
  // After a comma or a full stop, an agent may rightly take the turn.
  const after = opening
    .slice(0, opening.findLastIndex((word) => /^\p{L}[\p{L}\p{M}']*$/u.test(word)) + 1)
    .join(' ');
  if (after === '') return 'No line is a written sentence that is long enough to pause in.';
  return {
    caseAt: (duration_s) => ({
      turns: upTo(turn),
      disturbances: [{ type: 'pause', turn: turn.index, params: { after, duration_s } }],
    }),
    held: (call) =>
      call.result.disturbances[0]?.landed ? found(call, 'cut_off_caller').length === 0 : undefined,
  };
};

/** The sound is the opening of one of the caller's own lines, as an agent should stop only for speech. */
function stop(paramsAt: (value: number) => { length_s: number; level_db: number }): Design {
  return ({ turns, model }, author) => {
    const firstSpeechOf = ({ speech }: Turn) => mergeSpans(speech, model.timeline!.plan.same_turn_pause_s)[0];
    const spoken = turns.slice(1).filter((one) => one.lengthS > 0 && firstSpeechOf(one));
    const turn = longestBy(spoken, (one) => lengthS(firstSpeechOf(one)!));
    const neededS = SOUND_INTO_REPLY_S + MARGINS.stop_length_s.harsh + REPLY_LEFT_S;
    if (!turn || lengthS(firstSpeechOf(turn)!) < neededS)
      return `No reply runs for ${neededS} s without a stop.`;
    const lines = model.timeline!.prompts.filter(({ line }) => line !== undefined);
    const { line } = longestBy(lines, ({ voiced }) => lengthS(voiced[0]!))!;
    const sound = author.soundOfLine(turns.find((one) => one.line === line)!);
    const atS = turn.speech[0]!.start_s + SOUND_INTO_REPLY_S;
    return {
      caseAt: (value) => ({
        turns: upTo(turn),
        disturbances: [
          { type: 'side_talk', turn: turn.index, atS, params: { ...sound, ...paramsAt(value) } },
        ],
      }),
      held({ timeline: { backchannels } }) {
        const [reaction] = backchannels;
        return reaction?.landed ? reaction.outcome === 'kept_talking' : undefined;
      },
    };
  };
}

function hearing(type: string, param: string): Design {
  return ({ failing }, { clean: { expectations } }) => {
    if (expectations.facts.length === 0 && !expectations.state)
      return 'It takes a scenario with facts or an end state to show what the agent heard.';
    if (failing.has('fact') || failing.has('state')) return 'The agent gets a fact wrong on a clean line.';
    return {
      caseAt: (value) => ({ disturbances: [{ type, params: { [param]: value } }] }),
      held(call) {
        const verdicts = found(call, 'fact', 'state').map(({ verdict }) => verdict);
        if (verdicts.includes('fail')) return false;
        return verdicts.includes('review') || call.unfinished ? undefined : true;
      },
    };
  };
}

const echo: Design = ({ turns, model, failing }) => {
  if (failing.has('spurious_reply')) return 'The agent fails spurious_reply on a clean line.';
  const turn = longestBy(turns.slice(1), ({ parts }) => lengthS(parts[0] ?? { start_s: 0, end_s: 0 }))!;
  const cutCount = ({ stretches }: Timeline): number => stretches.filter(soundsCut).length;
  const endsCleanly = cutCount(model.timeline!) === 0;
  return {
    caseAt: (level_db) => ({ turns: upTo(turn), disturbances: [{ type: 'echo', params: { level_db } }] }),
    held(call) {
      if (found(call, 'spurious_reply').length > 0 || (endsCleanly && cutCount(call.timeline) > 0))
        return false;
      return call.unfinished ? undefined : true;
    },
  };
};

export const DESIGNS: Record<MarginName, Design> = {
  pause_s: pause,
  stop_length_s: stop((length_s) => ({ length_s, level_db: 0 })),
  stop_level_db: stop((level_db) => ({ level_db, length_s: MARGINS.stop_length_s.harsh })),
  noise_snr_db: hearing('noise', 'snr_db'),
  packet_loss_pct: hearing('packet_loss', 'pct'),
  echo_level_db: echo,
};
