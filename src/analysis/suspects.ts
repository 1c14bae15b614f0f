import { lacksWords, type Stretch } from '../core/heard.ts';
import type { CallResult, Metrics } from '../core/results.ts';
import { clipSpans, type Span } from '../core/spans.ts';
import { hasOddRate } from './checks/audio-damage.ts';
import { turnUpTo } from './conversation.ts';
import { soundsCut } from './cut-evidence.ts';
import { landedOnly, type Reaction } from './reaction.ts';
import { SHORTEST_CHECK_IN_S } from './silences.ts';
import type { Timeline } from './timeline.ts';

/** The checks that can find a fault in words alone, with no sign of it in the timing, and their metrics. */
const WORD_CHECKS = { repeated_speech: 'repeats', spurious_reply: 'spurious_replies' };
export const LEFT_OUT_CHECKS = Object.keys(WORD_CHECKS);
const FINDING_REACH_S = 1;

/** A count of none would say that all of the call had been looked at. */
export function withChecksLeftOut(all: Metrics): Pick<CallResult, 'metrics' | 'left_out'> {
  const unknown = Object.values(WORD_CHECKS).map((metric) => [metric, all[metric] || null]);
  return { metrics: { ...all, ...Object.fromEntries(unknown) }, left_out: LEFT_OUT_CHECKS };
}

function touches(stretch: Span, span: Span, reachS = 0): boolean {
  return clipSpans([stretch], { start_s: span.start_s - reachS, end_s: span.end_s + reachS }).length > 0;
}

/** Whether the audio alone shows that the agent did right: it stopped short for a barge-in, or talked through an aside. */
function isPlain({ stretches, bargeIns }: Timeline, reaction: Reaction): boolean {
  if (!reaction.landed) return false;
  const { outcome, stopS, utterance } = reaction;
  if (bargeIns.includes(reaction))
    return outcome === 'yielded' && stretches.some((one) => one.end_s === stopS && one.ending !== 'faded');
  const spoken = stretches.find((one) => touches(one, utterance))!;
  return outcome === 'kept_talking' && spoken.end_s > utterance.end_s + FINDING_REACH_S && !soundsCut(spoken);
}

/** The speech that a disturbance met, where it takes words, or another call, to tell a stop from an end. */
function doubtfulStops(call: Timeline): Stretch[] {
  return [...call.bargeIns, ...call.backchannels]
    .filter((reaction) => !isPlain(call, reaction))
    .flatMap(({ utterance }) => call.stretches.filter((one) => touches(one, utterance, FINDING_REACH_S)));
}

/** The speech that is compared with other calls. Only a call with all its words can show stale speech after a plain stop. */
export function stopsToCompare(call: Timeline): Stretch[] {
  const yields = lacksWords(call) ? [] : landedOnly(call.bargeIns);
  const stopped = call.stretches.filter(({ end_s }) => yields.some(({ stopS }) => stopS === end_s));
  return [...doubtfulStops(call), ...stopped];
}

/** Speech that nothing but a cough, noise or its own echo can have set off. */
function unprompted({ stretches, prompts, inQuiet, effects }: Timeline): Stretch[] {
  const hasBackground = effects.some(({ chaos_type }) => chaos_type === 'noise' || chaos_type === 'echo');
  return stretches.slice(1).filter((speech, i) => {
    const pause = { start_s: stretches[i]!.end_s, end_s: speech.start_s };
    if (inQuiet.some((aside) => touches(aside, pause))) return true;
    const isSoon = pause.end_s - pause.start_s < SHORTEST_CHECK_IN_S;
    return hasBackground && isSoon && !prompts.some((prompt) => touches(prompt, pause));
  });
}

/** The speech whose words could change a call's verdict, or would show a reader what went wrong. */
export function suspectSpeech(call: Timeline, { findings }: CallResult): Stretch[] {
  const { stretches, prompts } = call;
  if (hasOddRate(call)) return stretches;
  const faults = findings.filter(({ verdict }) => verdict !== 'note');
  const lastBefore = (atS: number): Stretch[] => stretches.filter(({ end_s }) => end_s <= atS).slice(-1);
  // What the agent said last can excuse a fault, as a goodbye does a hang-up.
  const atFault = faults.flatMap(({ at_s, end_s }) => [
    ...lastBefore(at_s).flatMap((stretch) => turnUpTo(call, stretch)),
    ...stretches.filter((one) => touches(one, { start_s: at_s, end_s }, FINDING_REACH_S)),
  ]);
  const mayBeFillers = prompts
    .filter(({ kind, is_blind }) => kind === 'probe' || (is_blind && faults.length > 0))
    .flatMap(({ start_s }) => lastBefore(start_s));
  const neighbour = (stretch: Stretch, step: number) => stretches[stretches.indexOf(stretch) + step] ?? [];
  return [
    ...atFault.flatMap((stretch) => [neighbour(stretch, -1), stretch].flat()),
    ...mayBeFillers,
    // What follows a filler is no check-in.
    ...call.silences.flatMap(({ t_s, end_s }) => [
      ...lastBefore(t_s),
      ...stretches.filter((one) => touches(one, { start_s: t_s, end_s })),
    ]),
    ...unprompted(call).flatMap((stretch) => [neighbour(stretch, -1), stretch].flat()),
    ...doubtfulStops(call).flatMap((stretch) => [turnUpTo(call, stretch), neighbour(stretch, 1)].flat()),
  ];
}
