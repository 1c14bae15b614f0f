import { z } from 'zod';
import { choice, flag, number } from '../core/fields.ts';
import type { Sound } from '../core/plan.ts';
import { pick } from '../core/random.ts';
import { FRAME_S } from '../core/time.ts';
import type { Moment } from '../core/turns.ts';
import type { Behaviour, ChaosContext } from './disturbance.ts';
import {
  alwaysChecked,
  countGiven,
  drawSeconds,
  type Seconds,
  secondsOrRange,
  type TurnTrigger,
  timesField,
  turnFields,
  turnPicker,
} from './triggers.ts';

const ANCHORS = [
  'agent_turn',
  'agent_reply',
  'greeting',
  'connect',
  'thinking_gap',
  'agent_pause',
  'agent_resume',
] as const;
const INSIDE_A_REPLY: readonly string[] = ['agent_pause', 'agent_resume'];
const ONCE_A_CALL: readonly string[] = ['greeting', 'connect'];
/** Few agents have begun to speak this soon after the call connects, or after the caller's last word. */
const BEFORE_AGENT_S = 0.3;

interface Trigger extends TurnTrigger {
  on: (typeof ANCHORS)[number] | 'caller_turn';
  after_s?: Seconds;
  into_s?: number;
}

/** The fields that say when a sound is made. One that is no speech to the agent can also come before a line. */
export function anchorFields(afterS: number, { beforeLine = false } = {}) {
  return {
    on: choice<readonly Trigger['on'][]>(beforeLine ? [...ANCHORS, 'caller_turn'] : ANCHORS)
      .default('agent_turn')
      .describe('Its [anchor](scenarios.md#anchors).'),
    ...turnFields,
    turn: number(z.int().min(0)).optional().describe('The one turn to act on, from 1.'),
    times: timesField,
    after_s: secondsOrRange(z.number().min(0).max(60))
      .optional()
      .describe(
        `Offset from the anchor, or a range such as \`[1, 2.5]\`. By default ${afterS} into the agent's speech, else ${BEFORE_AGENT_S}.`,
      ),
    into_s: number(z.number().min(0).max(60))
      .optional()
      .describe('For `agent_pause` and `agent_resume`: pass over those less than this far into the reply.'),
    at_edge: flag().optional().describe("Count it as landed even if it meets the end of the agent's speech."),
  };
}

function whyNoAnchor(trigger: Trigger): string | undefined {
  const isOnce = ONCE_A_CALL.includes(trigger.on);
  if (countGiven(trigger, ['turn', 'every', 'times']) !== (isOnce ? 0 : 1)) {
    return isOnce
      ? 'happens once at that anchor, so it takes no "turn", "every" or "times".'
      : 'needs either "turn" or "every" or "times", and only one.';
  }
  if (INSIDE_A_REPLY.includes(trigger.on)) return undefined;
  if (trigger.turn === 0) return 'has turn 0, and turns count from 1 at that anchor.';
  return trigger.into_s === undefined
    ? undefined
    : 'has "into_s", which is only for agent_pause and agent_resume.';
}

export const needsAnchor = z.refine<Trigger>((value) => whyNoAnchor(value) === undefined, {
  error: ({ input }) => whyNoAnchor(input as Trigger),
  ...alwaysChecked,
});

export const oneOrMore = (item: z.ZodString) => z.union([item, z.array(item).min(1).max(100)]).optional();

export const textField = z.string().optional().describe('The words in that file, for the report.');

interface Sources {
  say?: string | string[];
  audio?: string | string[];
  text?: string;
}

export function soundsIn({ say = [], audio = [], text }: Sources): Sound[] {
  return [
    ...[say].flat().map((words) => ({ say: words })),
    ...[audio].flat().map((path) => ({ audio: path, text })),
  ];
}

/** Which of an anchor's moments this is, from 1, if it is one of them. */
function countOf({ on, into_s = 0, turn }: Trigger, moment: Moment): number | undefined {
  if (moment.anchor === 'connect') return on === 'connect' ? 1 : undefined;
  if ('reply' in moment) {
    const isCounted = moment.anchor === on && moment.intoS >= into_s && (moment.reply > 0 || turn === 0);
    return isCounted ? moment.reply : undefined;
  }
  if (moment.anchor !== 'agent_turn') {
    return moment.anchor === (on === 'caller_turn' ? 'before_line' : on) ? moment.line : undefined;
  }
  const { number, replyNumber, isGreeting } = moment.turn;
  const counts: Record<string, number | undefined> = {
    agent_turn: number,
    agent_reply: replyNumber,
    greeting: isGreeting ? 1 : undefined,
  };
  return counts[on];
}

interface Manner {
  sounds: Sound[];
  afterS: number;
  takesFloor: boolean;
}

/** Makes one of some sounds, once in each chosen moment, in the frame where it falls due. */
export function interjecting(
  trigger: Trigger,
  manner: Manner,
  { random, lineCount }: ChaosContext,
): Behaviour {
  const { sounds, afterS, takesFloor } = manner;
  const turns = ONCE_A_CALL.includes(trigger.on) ? { turn: 1 } : trigger;
  // The answer to the last line is often a goodbye, too short to act on.
  const picks = turnPicker(turns, Math.max(1, lineCount - 1), random);
  let current = { count: -1, startS: 0, offsetS: Number.POSITIVE_INFINITY };
  let timesActed = 0;

  const offsetS = ({ anchor }: Moment): number => {
    if (anchor === 'before_line') return 0;
    const isOverSpeech = anchor === 'agent_turn' || anchor === 'agent_resume';
    return drawSeconds(trigger.after_s ?? (isOverSpeech ? afterS : BEFORE_AGENT_S), random);
  };
  return {
    isPending: (moment) => countOf(trigger, moment) === current.count && Number.isFinite(current.offsetS),
    interject(moment, nowS) {
      const count = countOf(trigger, moment);
      // Cutting in on every answer to a cut-in would never let the script go on.
      const isSpared =
        takesFloor && trigger.turn === undefined && 'turn' in moment && moment.turn.answersBargeIn;
      if (count === undefined || isSpared) return undefined;
      if (count !== current.count) {
        const drawnS = picks(count, timesActed) ? offsetS(moment) : Number.POSITIVE_INFINITY;
        current = { count, startS: moment.startS, offsetS: drawnS };
      }
      // A pause that ended too soon was not the one to wait for.
      if (moment.anchor === 'agent_pause') current.startS = moment.startS;
      const dueS = current.startS + current.offsetS;
      if (dueS >= nowS + FRAME_S) return undefined;
      current.offsetS = Number.POSITIVE_INFINITY;
      timesActed++;
      return { sound: pick(random, sounds), atS: Math.max(nowS, dueS), takesFloor };
    },
  };
}
