import type { Timeline } from '../analysis/timeline.ts';
import { clipSpans, mergeSpans, type Span } from '../core/spans.ts';
import { isClosing } from '../core/stock-phrases.ts';

/** Races are looked for within this time of an edge. */
export const EDGE_REACH_S = 2;
/** A pause this long is a wait for something, such as a tool call after a filler. */
const LONG_PAUSE_S = 1;
/** Gaps between words can be as long as this, and a clean call does not show where they are. */
const WORD_GAP_S = 0.3;
/** A live caller's idea of where speech ends can be this far off. */
const LIVE_EDGE_S = 0.2;
const LATEST_OFFSET_S = 60;

export interface Edge {
  name: 'line_end' | 'reply_start' | 'pause_start' | 'pause_end' | 'reply_end';
  atS: number;
}

/** What follows one of the caller's lines in a clean call, with times from that line's end. */
export interface Turn {
  /** Its place in the call. Turn 0 follows the connection. */
  index: number;
  /** The script line, from 1. Turn 0 has none. */
  line?: number;
  text?: string;
  /** How long the caller could make a sound in it. */
  lengthS: number;
  speech: Span[];
  /** The speech between its long pauses. */
  parts: Span[];
  edges: Edge[];
}

/** Where a sound is made, in the words of a scenario file. */
export interface Anchor {
  on: 'connect' | 'thinking_gap' | 'greeting' | 'agent_reply' | 'agent_pause' | 'agent_resume';
  into_s?: number;
  after_s: number;
  at_edge?: true;
}

function edgesOf(parts: readonly Span[]): Edge[] {
  const inSpeech = parts.flatMap(({ start_s, end_s }, i): Edge[] => [
    { name: i === 0 ? 'reply_start' : 'pause_end', atS: start_s },
    { name: i === parts.length - 1 ? 'reply_end' : 'pause_start', atS: end_s },
  ]);
  return [{ name: 'line_end', atS: 0 }, ...inSpeech];
}

export function turnsOf({ plan, caller, prompts, keys, sounds, durationS, ended }: Timeline): Turn[] {
  return [undefined, ...prompts.filter(({ line }) => line !== undefined)].map((prompt, index) => {
    const pressed = prompt && keys.findLast(({ line }) => line === prompt.line);
    const fromS = pressed?.end_s ?? prompt?.end_s ?? 0;
    const next = caller.find(({ start_s }) => start_s >= fromS);
    const untilS = next?.start_s ?? durationS;
    const speech = clipSpans(sounds, { start_s: fromS, end_s: untilS }).map(({ start_s, end_s }) => ({
      start_s: start_s - fromS,
      end_s: end_s - fromS,
    }));
    const parts = mergeSpans(speech, Math.min(LONG_PAUSE_S, plan.turn_wait_s));
    // The next line waits for a sound in the pause before it. The scenario's own chaos does not.
    const canWait = speech.length > 0 && next?.chaos_id === undefined;
    const freeS = canWait ? speech.at(-1)!.end_s + EDGE_REACH_S : untilS - fromS;
    // An agent may hang up after a goodbye, whatever is said then.
    const isOver = prompt && !next && (isClosing(prompt.text) || ended.reason === 'agent_hangup');
    const lengthS = isOver ? 0 : Math.min(freeS, LATEST_OFFSET_S);
    return { index, line: prompt?.line, text: prompt?.text, lengthS, speech, parts, edges: edgesOf(parts) };
  });
}

export function edgesNear({ edges }: Turn, atS: number): Edge[] {
  return edges.filter((edge) => Math.abs(atS - edge.atS) <= EDGE_REACH_S);
}

export function isOverSpeech({ parts }: Turn, atS: number): boolean {
  return parts.some(({ start_s, end_s }) => start_s <= atS && atS < end_s);
}

function rounded(seconds: number): number {
  return Number(seconds.toFixed(2));
}

/** Names a pause by no more than it takes to tell it from earlier ones, as a reply's length may vary. */
function inPause(spoken: readonly Span[], atS: number): Anchor {
  const [replyS, pauseS] = [spoken[0]!.start_s, spoken.at(-1)!.end_s];
  const afterS = atS - pauseS;
  const afterLikePause = spoken.findLast(
    ({ start_s }, i) => i > 0 && start_s - spoken[i - 1]!.end_s > afterS - LIVE_EDGE_S,
  );
  const fromS = afterS < WORD_GAP_S ? pauseS - LIVE_EDGE_S : (afterLikePause?.start_s ?? replyS);
  const intoS = rounded(fromS - replyS);
  return { on: 'agent_pause', into_s: intoS > 0 ? intoS : undefined, after_s: rounded(afterS) };
}

/** Ties a moment to the last edge before it, which a live caller can hear. */
export function anchorAt({ index, speech, parts }: Turn, atS: number): Anchor {
  const spoken = speech.filter(({ start_s }) => start_s <= atS);
  if (spoken.length === 0) return { on: index === 0 ? 'connect' : 'thinking_gap', after_s: rounded(atS) };
  if (atS >= spoken.at(-1)!.end_s) return inPause(spoken, atS);
  const place = parts.findLastIndex(({ start_s }) => start_s <= atS);
  const { start_s, end_s } = parts[place]!;
  const timing = { after_s: rounded(atS - start_s), at_edge: end_s - atS < EDGE_REACH_S || undefined };
  if (place === 0) return { on: index === 0 ? 'greeting' : 'agent_reply', ...timing };
  return { on: 'agent_resume', into_s: rounded(parts[place - 1]!.end_s - parts[0]!.start_s), ...timing };
}
