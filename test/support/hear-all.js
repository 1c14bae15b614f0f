import { findAgentSpeech, withLiveWords, withWords } from '../../dist/src/analysis/hear.js';
import { eventsOf } from '../../dist/src/core/events.js';
import { toSamples } from '../../dist/src/core/time.js';

/** The steps by which a run hears the agent's channel, in this process. */
export function hearAll({ recognize, ...listening }) {
  const heard = withLiveWords(findAgentSpeech(listening), eventsOf(listening.events, 'agent_words'));
  return withWords(heard, ({ start_s, end_s }) =>
    recognize(listening.samples.subarray(toSamples(start_s), toSamples(end_s))),
  );
}
