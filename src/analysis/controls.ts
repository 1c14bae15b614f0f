import type { Stretch } from '../core/heard.ts';
import { words } from '../core/text.ts';
import { type Conversation, textOf, turnUpTo } from './conversation.ts';

const MIN_SHARED_WORDS = 2;
const MIN_EXTRA_WORDS = 3;
const MIN_MATCH = 0.8;

/** Names a point in a conversation: the same agent, after the same words from the caller. */
function situationOf({ plan, prompts }: Conversation, stretch: Stretch): string {
  const said = prompts.filter((prompt) => prompt.start_s <= stretch.start_s).map((prompt) => prompt.text);
  return JSON.stringify([plan.agent, ...said]);
}

/** What the agent said at each point in the run's calls, to show whether a turn had more to it. */
export class Controls {
  private readonly turns = new Map<string, Set<string>>();

  add(conversation: Conversation): void {
    for (const stretch of conversation.stretches) {
      const situation = situationOf(conversation, stretch);
      const versions = this.turns.get(situation) ?? new Set();
      this.turns.set(situation, versions.add(textOf(turnUpTo(conversation, stretch))));
    }
  }

  /** Whether, at the same point in another call, the agent began with the same words and went on. */
  saysMore(conversation: Conversation, stretch: Stretch): boolean {
    // A word that was cut short is often misheard, so the last is left out.
    const said = words(textOf(turnUpTo(conversation, stretch))).slice(0, -1);
    if (said.length < MIN_SHARED_WORDS) return false;
    const situation = situationOf(conversation, stretch);
    const ownVersions = conversation.stretches
      .filter((other) => situationOf(conversation, other) === situation)
      .map((other) => textOf(turnUpTo(conversation, other)));
    return [...(this.turns.get(situation) ?? [])]
      .filter((version) => !ownVersions.includes(version))
      .map(words)
      .some((version) => {
        const matching = said.filter((word, i) => word === version[i]).length;
        return matching >= said.length * MIN_MATCH && version.length > said.length + MIN_EXTRA_WORDS;
      });
  }
}
