import type { Stretch } from '../../core/heard.ts';
import { isCheckIn } from '../../core/stock-phrases.ts';
import { textOf } from '../conversation.ts';
import { sentenceSaidTwice } from '../repeats.ts';
import { SHORTEST_CHECK_IN_S } from '../silences.ts';
import type { Timeline } from '../timeline.ts';
import { countingCheck, quoted } from './check.ts';

const CAUSES = {
  twice:
    'One turn sets off two replies: it was split in two, or the model answers both before and after a tool call.',
  stale: 'The cancelled reply is still in a buffer or in the speech engine when the next one starts.',
};

/** Runs of speech with no sound from the caller in them, and no pause that could be a wait for one. */
function monologuesOf({ stretches, caller }: Timeline): Stretch[][] {
  const monologues: Stretch[][] = [];
  for (const stretch of stretches) {
    const last = monologues.at(-1)?.at(-1);
    const goesOn =
      last !== undefined &&
      stretch.start_s - last.end_s < SHORTEST_CHECK_IN_S &&
      !isCheckIn(stretch.text) &&
      !caller.some(({ start_s, end_s }) => end_s > last.start_s && start_s < stretch.start_s);
    if (goesOn) monologues.at(-1)!.push(stretch);
    else monologues.push([stretch]);
  }
  return monologues;
}

export const repeatedSpeech = countingCheck('repeats', (call) => {
  const twice = monologuesOf(call).flatMap((monologue) => {
    const [start_s, end_s] = [monologue[0]!.start_s, monologue.at(-1)!.end_s];
    const sentence = sentenceSaidTwice(textOf(monologue));
    // One stretch can hold a reply and, straight after it, the answer to a caller who asked for it again.
    const wasPrompted = call.prompts.some((prompt) => prompt.end_s > start_s && prompt.start_s < end_s);
    if (!sentence || wasPrompted) return [];
    return {
      at_s: start_s,
      end_s,
      message: `The agent said ${quoted(sentence)} twice in one turn`,
      usual_cause: CAUSES.twice,
    };
  });
  const stale = call.staleSpeech.map(({ bargeIn, speech }) => ({
    at_s: speech.start_s,
    end_s: speech.end_s,
    message: `The agent stopped for ${quoted(bargeIn.text)}, then played more of the reply that it had dropped before it answered`,
    usual_cause: CAUSES.stale,
  }));
  return [...twice, ...stale];
});
