/** The checks that `agent serve --buggy` must fail in each scenario of scenarios/chaos, and no others. */
export const BUGGY_FAILURES = {
  backchannel: ['false_yield', 'response_latency'],
  'bad-line': ['response_latency'],
  'barge-in': ['response_latency', 'talk_over', 'time_to_yield'],
  'silent-caller': ['response_latency', 'silence_reprompt'],
};
