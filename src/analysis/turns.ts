import type { Said } from '../core/persona.ts';
import type { Span } from '../core/spans.ts';
import type { Conversation } from './conversation.ts';
import { soundsCut } from './cut-evidence.ts';

/** A call as a transcript, without the caller's asides. */
export function turnsOf({ prompts, stretches }: Conversation): (Said & Span)[] {
  const all = [
    ...prompts.map(({ start_s, end_s, text }) => ({ speaker: 'caller' as const, start_s, end_s, text })),
    ...stretches.map((stretch) => {
      const { start_s, end_s, text } = stretch;
      const wasCutIn =
        soundsCut(stretch) && prompts.some((prompt) => prompt.start_s > start_s && prompt.start_s < end_s);
      return { speaker: 'agent' as const, start_s, end_s, text: wasCutIn ? `${text} [interrupted]` : text };
    }),
  ];
  const turns: (Said & Span)[] = [];
  for (const piece of all.filter(({ text }) => text !== '').sort((a, b) => a.start_s - b.start_s)) {
    const last = turns.at(-1);
    if (last?.speaker === 'agent' && piece.speaker === 'agent')
      Object.assign(last, { end_s: piece.end_s, text: `${last.text} ${piece.text}` });
    else turns.push(piece);
  }
  return turns;
}
