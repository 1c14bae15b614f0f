import type { Utterance } from '../analysis/conversation.ts';
import type { Timeline } from '../analysis/timeline.ts';
import type { Span } from '../core/spans.ts';
import { isProbe } from '../core/stock-phrases.ts';
import { words } from '../core/text.ts';
import { answerKind } from '../core/turns.ts';

const LATEST_OFFSET_S = 60;
/** A live agent may be much slower than the recorded one. */
const DURATION = { factor: 2, leastS: 180, mostS: 7200 };

export interface Recreation {
  /** A scenario file's data. */
  scenario: object;
  /** The parts of the caller's channel that it plays, by the path that it gives them. */
  clips: Map<string, Span>;
  lineCount: number;
  eventCount: number;
  /** The times of the caller's sounds that could not be kept. */
  leftOutS: number[];
}

/** Where in the agent's turns a sound fell, in terms that hold when its replies come sooner or later. */
function anchorOf(
  sound: Utterance,
  kept: readonly Utterance[],
  lines: readonly Utterance[],
  call: Timeline,
): object | undefined {
  const turnStartOf = (prompt: Utterance | undefined): number | undefined =>
    call.stretches.find((speech) => !prompt || answerKind(prompt, speech) === 'answer')?.start_s;
  const prompts = kept.filter(({ kind }) => kind !== 'backchannel');
  const prompt = prompts.at(-1);
  const offsetS = sound.start_s - (turnStartOf(prompt) ?? Number.POSITIVE_INFINITY);
  if (offsetS < 0 || offsetS > LATEST_OFFSET_S) return undefined;
  const after_s = Number(offsetS.toFixed(2));
  if (!prompt) return { on: 'greeting', after_s };
  if (prompt === lines.at(-1)) return { on: 'agent_reply', turn: lines.length, after_s };
  // It is in the answer to a cut-in, and only `agent_turn` counts those.
  return { on: 'agent_turn', turn: prompts.length + (call.plan.speaks_first ? 0 : 1), after_s };
}

/** A scenario in which the caller does what they did in a recorded call. Without `clipFolder`, only their words are kept. */
export function recreate(call: Timeline, clipFolder: string | undefined): Recreation {
  const clips = new Map<string, Span>();
  const soundOf = ({ kind, text, start_s, end_s }: Utterance) => {
    if (clipFolder === undefined) return { say: words(text).length > 0 ? text : undefined };
    const audio = `${clipFolder}/${String(clips.size + 1).padStart(2, '0')}-${kind.replace('_', '-')}.wav`;
    clips.set(audio, { start_s, end_s });
    return { audio, text: text || undefined };
  };
  const landed = new Set(
    [...call.bargeIns, ...call.backchannels].flatMap((one) => (one.landed ? one.utterance : [])),
  );
  const [kept, lines]: [Utterance[], Utterance[]] = [[], []];
  const [script, events, leftOutS]: [unknown[], object[], number[]] = [[], [], []];

  for (const sound of call.caller) {
    // The live caller probes by itself, and only if the agent is silent again.
    const wasProbe =
      isProbe(sound.text) &&
      call.deadAir.some(({ fromS, waitedS }) => Math.abs(fromS + waitedS - sound.start_s) < 0.01);
    if (wasProbe) continue;
    const anchor = landed.has(sound) ? anchorOf(sound, kept, lines, call) : undefined;
    const isAside = sound.kind === 'backchannel';
    if (isAside ? !anchor : clipFolder === undefined && words(sound.text).length === 0) {
      leftOutS.push(sound.start_s);
      continue;
    }
    kept.push(sound);
    const said = soundOf(sound);
    if (anchor) events.push({ [sound.kind]: { ...anchor, ...said } });
    else {
      // A cut-in that met the end of a reply was the caller's next turn.
      lines.push(sound);
      script.push(said.say ?? said);
    }
  }

  const { speaks_first, language } = call.plan;
  const longestS = Math.min(DURATION.mostS, Math.ceil(DURATION.factor * call.durationS));
  const scenario = {
    max_duration_s: longestS > DURATION.leastS ? longestS : undefined,
    caller: {
      language: language === 'en' ? undefined : language,
      speaks_first: speaks_first || undefined,
      script,
    },
    chaos: events.length > 0 ? { events } : undefined,
  };
  return { scenario, clips, lineCount: script.length, eventCount: events.length, leftOutS };
}
