import type { Stretch } from '../../core/heard.ts';
import { clipSpans, lengthS, type Span, totalS } from '../../core/spans.ts';
import { isAcknowledgement, isClosing, isFiller, isObjection } from '../../core/stock-phrases.ts';
import { words } from '../../core/text.ts';
import { ANSWER_LEAD_S } from '../../core/turns.ts';

/** Without telling words, length decides: a backchannel is seldom longer than the first, and hardly ever the second. */
const BACKCHANNEL_S = { usual: 1, longest: 1.3 };
/** A laugh or a cough may last this long. */
const LONGEST_WORDLESS_S = 3;
const TELLING_WORDS = 4;
/** A caller who begins this near to the agent's end is taking their turn. */
const MIN_OVERLAP_S = 0.2;
const EARLY_ANSWER_S = 0.7;
/** An agent that is quiet no longer than this has only taken a breath. */
const BREATH_S = 1.2;
/** The longest pause inside a turn that the agent has not begun to answer. */
const THINKING_PAUSE_S = 2.5;
/** Speech that comes later than this may be a check-in, and no answer. */
const PLAIN_ANSWER_S = 3;

/** The caller's speech up to a pause. Its text is `undefined` if no recogniser listened. */
export interface Phrase extends Span {
  voiced: Span[];
  text?: string;
  isDistant: boolean;
}

export interface CallerSound extends Phrase {
  kind: 'turn' | 'barge_in' | 'backchannel';
  inDoubt: boolean;
}

/** Whether a phrase, taken alone, asks for the floor. */
function intentOf({ voiced, text, isDistant }: Phrase): { asks: boolean; inDoubt: boolean } {
  const voicedS = totalS(voiced);
  if (text && isAcknowledgement(text) && voicedS <= LONGEST_WORDLESS_S)
    return { asks: false, inDoubt: false };
  if (text === '' && voicedS <= LONGEST_WORDLESS_S)
    return { asks: voicedS > BACKCHANNEL_S.longest, inDoubt: true };
  const said = words(text ?? '');
  // A recogniser often hangs a word on a bare "yeah".
  const objects = isObjection(text ?? '') && !isAcknowledgement(said[0]!);
  const isTelling = objects || said.length >= TELLING_WORDS;
  if (isTelling || voicedS > BACKCHANNEL_S.longest) return { asks: true, inDoubt: isDistant };
  return { asks: voicedS > BACKCHANNEL_S.usual, inDoubt: true };
}

function kindOf(phrase: Phrase, asks: boolean, stretches: readonly Stretch[]): CallerSound['kind'] {
  const at = stretches.findLastIndex(({ start_s }) => start_s <= phrase.start_s);
  const [speech, next] = [stretches[at], stretches[at + 1]];
  if (!speech) return 'turn';
  const overlapS = speech.end_s - phrase.start_s;
  const wasCut = speech.ending === 'abrupt' && overlapS > 0;
  const isBreath = next !== undefined && next.start_s - speech.end_s <= BREATH_S;
  const hadMore = overlapS > 0 && isBreath && next.start_s < phrase.end_s - ANSWER_LEAD_S;
  if (asks) return overlapS >= MIN_OVERLAP_S || wasCut || hadMore ? 'barge_in' : 'turn';
  // "Yes" at the end of a question is its answer.
  if (speech.text.endsWith('?') && overlapS < EARLY_ANSWER_S && !wasCut) return 'turn';
  const awaitsResult = isFiller(speech.text) && isAcknowledgement(phrase.text ?? '');
  return overlapS >= MIN_OVERLAP_S || wasCut || isBreath || awaitsResult ? 'backchannel' : 'turn';
}

/** Whether a phrase goes on from the sound before it, with the agent having begun nothing between them. */
function goesOn(before: CallerSound, sound: CallerSound, stretches: readonly Stretch[]): boolean {
  const pauseS = sound.start_s - before.end_s;
  const agentBegan = stretches.some(
    ({ start_s }) =>
      start_s > Math.max(before.start_s, before.end_s - ANSWER_LEAD_S) && start_s <= sound.start_s,
  );
  if (agentBegan) return false;
  // In "Yeah… but I need", an agent that stopped at once was right to, and so was one that stopped at "but".
  if (before.kind === 'backchannel')
    return sound.kind === 'turn' && pauseS <= BREATH_S && intentOf(sound).asks;
  return pauseS <= (sound.kind === 'turn' ? THINKING_PAUSE_S : BREATH_S);
}

function joined(before: CallerSound, sound: CallerSound): CallerSound {
  const whole = {
    start_s: before.start_s,
    end_s: sound.end_s,
    voiced: [...before.voiced, ...sound.voiced],
    isDistant: before.isDistant && sound.isDistant,
    text: before.text === undefined ? undefined : `${before.text} ${sound.text}`.trim(),
  };
  const kind = before.kind === 'turn' ? 'turn' : 'barge_in';
  // Stopping for the first part is fair, but the agent could not know that it had to.
  return { ...whole, kind, inDoubt: before.kind === 'backchannel' || intentOf(whole).inDoubt };
}

/** Whether a long wait after a turn may be no fault of the agent's: a cough, "hold on", a goodbye, or keys pressed. */
function mayAskNothing(turn: CallerSound, isLast: boolean, waited: Span, noises: readonly Span[]): boolean {
  if (clipSpans(noises, waited).length > 0) return true;
  if (lengthS(waited) <= PLAIN_ANSWER_S) return false;
  if (turn.isDistant) return true;
  if (turn.text) return isFiller(turn.text) || isClosing(turn.text);
  return isLast || totalS(turn.voiced) <= BACKCHANNEL_S.longest;
}

/** With no plan to read, tells from timing and words what each of the caller's sounds was. */
export function classify(
  phrases: readonly Phrase[],
  stretches: readonly Stretch[],
  noises: readonly Span[],
  durationS: number,
): CallerSound[] {
  const sounds: CallerSound[] = [];
  for (const phrase of phrases) {
    const { asks, inDoubt } = intentOf(phrase);
    const sound = { ...phrase, kind: kindOf(phrase, asks, stretches), inDoubt };
    const before = sounds.at(-1);
    if (before && goesOn(before, sound, stretches)) sounds[sounds.length - 1] = joined(before, sound);
    else sounds.push(sound);
  }
  return sounds.map((sound, index) => {
    if (sound.kind === 'backchannel') return sound;
    const answer = stretches.find(({ end_s }) => end_s > sound.end_s);
    const waitEndS = Math.min(answer?.start_s ?? durationS, sounds[index + 1]?.start_s ?? durationS);
    const waited = { start_s: sound.end_s, end_s: waitEndS };
    const mayBeIdle = mayAskNothing(sound, index === sounds.length - 1, waited, noises);
    return { ...sound, inDoubt: mayBeIdle || (sound.kind === 'barge_in' && sound.inDoubt) };
  });
}
