// A persona that is slow to think leaves a silence that the agent may rightly act on.
import type { Finding } from '../core/results.ts';
import { lengthS, type Span } from '../core/spans.ts';
import type { Conversation } from './conversation.ts';

/** A shorter wait is one that a person might make. */
const NOTABLE_S = 1;
/** What a check-in can be taken for, or make the agent miss. */
const EXCUSED_CHECKS = [
  'spurious_reply',
  'repeated_speech',
  'cut_off_caller',
  'talk_over',
  'silence_reprompt',
];

/** From where a line was due until the caller went on, and until that line was over. */
function longThoughts({
  thinking,
  caller,
  silences,
  durationS,
}: Conversation): (Span & { lineEndS: number })[] {
  return thinking
    .map(({ t_s, line }) => {
      const spoken = caller.find((utterance) => utterance.line === line);
      const silentFromS = silences.find((silence) => silence.line === line)?.t_s;
      return {
        start_s: t_s,
        end_s: silentFromS ?? spoken?.start_s ?? durationS,
        lineEndS: spoken?.end_s ?? durationS,
      };
    })
    .filter((thought) => lengthS(thought) >= NOTABLE_S);
}

/** The finding as a note, if it comes of what the agent said while the caller was thinking. */
export function excusingThought(finding: Finding, call: Conversation | undefined): Finding {
  if (!call || finding.verdict === 'note' || !EXCUSED_CHECKS.includes(finding.check)) return finding;
  const isCause = longThoughts(call).some(
    ({ start_s, end_s, lineEndS }) =>
      finding.end_s >= start_s &&
      finding.at_s <= lineEndS &&
      call.stretches.some((stretch) => stretch.start_s >= start_s && stretch.start_s <= end_s + NOTABLE_S),
  );
  if (!isCause) return finding;
  const message = `${finding.message} The caller's model had kept it waiting, so this does not count.`;
  return { ...finding, verdict: 'note', message, usual_cause: undefined };
}

export function hungUpOnThought(call: Conversation): boolean {
  return (
    call.ended.reason === 'agent_hangup' &&
    longThoughts(call).some(({ lineEndS }) => lineEndS >= call.durationS)
  );
}
