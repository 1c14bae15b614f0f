import type { Stretch } from '../core/heard.ts';
import type { Span } from '../core/spans.ts';
import { words } from '../core/text.ts';
import { type Conversation, textOf, turnUpTo } from './conversation.ts';

const MIN_MATCHING_WORDS = 0.75;
/** An agent's voice can take a little longer over the same words. */
const MORE_SPEECH_S = 0.6;
const SAME_LENGTH_S = 0.04;
const SAME_PAUSE_S = 0.3;
const VERY_SAME_PAUSE_S = 0.05;
const SCRAP_S = 0.4;
/** A few calls say all that many would, and this keeps judging linear in the number of trials. */
const MAX_VERSIONS = 20;
const WITNESSES_OF_A_KIND = 2;

/** An agent's turn as far as one of its pauses. */
interface Version {
  callId: string;
  words: string[];
  lengthS: number;
  /** All the speech that is compared: the turn so far, and the next. */
  span: Span;
  /** Whether the caller made no sound in it, so that it paused there by itself. */
  undisturbed: boolean;
  /** The agent's next speech. */
  next?: { pauseS: number; lengthS: number; opening: string; isUnprompted: boolean };
}

/** Names a point in a conversation: the same agent, after the same words from the caller. */
function situationOf({ plan, prompts }: Conversation, stretch: Stretch): string {
  const said = prompts.filter((prompt) => prompt.start_s <= stretch.start_s).map((prompt) => prompt.text);
  return JSON.stringify([plan.agent, ...said]);
}

function nextOf({ stretches, caller }: Conversation, stretch: Stretch): Version['next'] {
  const next = stretches.find(({ start_s }) => start_s > stretch.start_s);
  if (!next) return undefined;
  const opening = words(next.text).slice(0, 2).join(' ');
  const isUnprompted = !caller.some(({ start_s }) => start_s >= stretch.end_s && start_s < next.start_s);
  return { pauseS: next.start_s - stretch.end_s, lengthS: next.end_s - next.start_s, opening, isUnprompted };
}

function versionOf(conversation: Conversation, stretch: Stretch): Version {
  const turn = turnUpTo(conversation, stretch);
  const startS = turn[0]!.start_s;
  const next = nextOf(conversation, stretch);
  const overlapped = conversation.caller.some(
    ({ start_s, end_s }) => end_s > startS && start_s < stretch.end_s,
  );
  return {
    callId: conversation.plan.id,
    words: words(textOf(turn)),
    lengthS: stretch.end_s - startS,
    span: { start_s: startS, end_s: stretch.end_s + (next ? next.pauseS + next.lengthS : 0) },
    undisturbed: !overlapped && stretch.end_s < conversation.durationS - SAME_LENGTH_S,
    next,
  };
}

/** Allows for a recogniser that hears a clip, and the same clip cut short, a little differently. */
function beginsWith(whole: readonly string[], opening: readonly string[]): boolean {
  // It may split a word in one and not in the other: "in correct".
  if (opening.length > 1 && whole.join('').startsWith(opening.join(''))) return true;
  const nearby = whole.slice(0, opening.length + 3);
  const matching = opening.filter((word) => nearby.includes(word)).length;
  return opening.length > 0 && whole[0] === opening[0] && matching >= opening.length * MIN_MATCHING_WORDS;
}

/** What the agent said at each point in the run's calls, to show how a turn goes when it is left alone. */
export class Controls {
  private readonly versions = new Map<string, Version[]>();

  /** A call that is added again takes the place of what was known of it. */
  add(conversation: Conversation): void {
    const seen = new Set<string>();
    for (const stretch of conversation.stretches) {
      const situation = situationOf(conversation, stretch);
      const kept = seen.has(situation) ? this.versions.get(situation)! : this.others(conversation, stretch);
      seen.add(situation);
      const known = [...kept, versionOf(conversation, stretch)];
      const undisturbedFirst = known.sort((a, b) => Number(b.undisturbed) - Number(a.undisturbed));
      this.versions.set(situation, undisturbedFirst.slice(0, MAX_VERSIONS));
    }
  }

  /** The speech in other calls that tells most about a stop: what ended by itself nearest to it, and the longest. */
  witnessesOf(conversation: Conversation, stretch: Stretch): Pick<Version, 'callId' | 'span'>[] {
    const { lengthS } = versionOf(conversation, stretch);
    const others = this.others(conversation, stretch);
    const nearest = others
      .filter(({ undisturbed }) => undisturbed)
      .sort((a, b) => Math.abs(a.lengthS - lengthS) - Math.abs(b.lengthS - lengthS));
    const longest = others
      .filter((other) => other.lengthS > lengthS + MORE_SPEECH_S)
      .sort((a, b) => b.lengthS - a.lengthS);
    return [nearest, longest].flatMap((versions) => versions.slice(0, WITNESSES_OF_A_KIND));
  }

  /** Whether, at the same point in another call, the agent began with the same words and went on. */
  saysMore(conversation: Conversation, stretch: Stretch): boolean {
    const own = versionOf(conversation, stretch);
    // A word that was cut short is often misheard, so the last is left out.
    const opening = own.words.slice(0, Math.max(1, own.words.length - 1));
    return this.others(conversation, stretch).some(
      (other) =>
        other.lengthS > own.lengthS + MORE_SPEECH_S &&
        other.words.length > own.words.length &&
        beginsWith(other.words, opening),
    );
  }

  /** Whether, in an undisturbed call, the agent fell silent at the very same place. */
  endsThereToo(conversation: Conversation, stretch: Stretch): boolean {
    const own = versionOf(conversation, stretch);
    return this.others(conversation, stretch).some(
      (other) =>
        other.undisturbed &&
        Math.abs(other.lengthS - own.lengthS) < SAME_LENGTH_S &&
        other.words.at(-1) === own.words.at(-1),
    );
  }

  /** Whether, in an undisturbed call, the agent made this same pause and went on, unasked, with the same words. */
  pausesThereToo(conversation: Conversation, stretch: Stretch): boolean {
    const own = versionOf(conversation, stretch);
    if (!own.next) return false;
    const { pauseS, lengthS, opening } = own.next;
    const goesOnAlike = (other: NonNullable<Version['next']>): boolean => {
      const apartS = Math.abs(other.pauseS - pauseS);
      // Speech that was cut at once has no words to go by, so its pause must match closely.
      if (lengthS < SCRAP_S && apartS < VERY_SAME_PAUSE_S) return true;
      return opening !== '' && other.opening === opening && apartS < SAME_PAUSE_S;
    };
    return this.others(conversation, stretch).some(
      ({ undisturbed, words: said, next }) =>
        undisturbed && said.at(-1) === own.words.at(-1) && next?.isUnprompted && goesOnAlike(next),
    );
  }

  /** How long the agent pauses at about this place in its turn when it is left alone. */
  usualPauseS(conversation: Conversation, stretch: Stretch): number {
    const { lengthS } = versionOf(conversation, stretch);
    const alike = this.others(conversation, stretch).filter(
      (other) =>
        other.undisturbed && other.next?.isUnprompted && Math.abs(other.lengthS - lengthS) < SAME_PAUSE_S,
    );
    return Math.max(0, ...alike.map(({ next }) => next!.pauseS));
  }

  /** The words of this whole turn, if the agent says them the same way in every call that left it alone. */
  usualWords(conversation: Conversation, stretch: Stretch): string[] | undefined {
    const undisturbed = this.others(conversation, stretch).filter((other) => other.undisturbed);
    const longestLast = undisturbed.toSorted((a, b) => a.lengthS - b.lengthS);
    const [first, ...rest] = new Map(longestLast.map((version) => [version.callId, version.words])).values();
    if (!first || rest.length === 0) return undefined;
    const opening = versionOf(conversation, stretch).words.slice(0, -1);
    const agree = rest.every((other) => beginsWith(other, first) && beginsWith(first, other));
    return agree && beginsWith(first, opening) ? first : undefined;
  }

  /** The words that followed this stretch's in another call, where the agent began alike and was left alone. */
  restOf(conversation: Conversation, stretch: Stretch): string[] | undefined {
    const said = versionOf(conversation, stretch).words;
    const fuller = this.others(conversation, stretch).filter(
      (other) => other.undisturbed && beginsWith(other.words, said.slice(0, Math.max(1, said.length - 1))),
    );
    // The last word may have been cut short, and so be said again or not.
    return fuller.sort((a, b) => b.lengthS - a.lengthS)[0]?.words.slice(Math.max(0, said.length - 1));
  }

  private others(conversation: Conversation, stretch: Stretch): Version[] {
    const all = this.versions.get(situationOf(conversation, stretch)) ?? [];
    return all.filter(({ callId }) => callId !== conversation.plan.id);
  }
}
