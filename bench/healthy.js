// The good agent under every kind of chaos. A failure is false unless the agent's own log bears it out.
import { restaurantScenario } from './bug-cases.js';
import { callReferenceAgent } from './reference-agent.js';

const TRIALS = 5;
const VOICES = ['female_us_2', 'male_in_2', 'male_uk_1', 'female_in_1'];
const SCRIPT = ['Good evening, could I reserve a table?', 'For Thursday, I think.', 'Thanks, goodbye.'];
const call = (events, chaos = {}, caller = {}) => ({
  caller: { script: SCRIPT, ...caller },
  chaos: { events, ...chaos },
});
const inReply = (fields) => ({ on: 'agent_reply', times: 2, after_s: [0.5, 1.8], ...fields });
const under = (name, ...events) => {
  const scenario = restaurantScenario(name);
  return { ...scenario, chaos: { events: [...(scenario.chaos?.events ?? []), ...events] } };
};

const CASES = {
  tough: call([], { noise: 'medium', cuts_in: 'sometimes', long_pauses: 'once' }),
  loud: call([{ packet_loss: { pct: 4, burst_ms: 60 } }, { jitter: { ms: 60 } }], { noise: 'high' }),
  'room-sounds': call([
    { cough: inReply({ sound: 'laugh', times: 1 }) },
    { cough: { on: 'thinking_gap', turn: 2, after_s: [0.2, 0.5] } },
    { cough: { on: 'caller_turn', turn: 1, sound: 'sneeze' } },
    { backchannel: { on: 'greeting', after_s: [0.4, 1] } },
  ]),
  'side-talk': call([{ side_talk: inReply({ times: 1 }) }, { side_talk: { on: 'caller_turn', turn: 3 } }]),
  speakerphone: call([
    { echo: {} },
    { phone_line: {} },
    { volume: { gain_db: -4 } },
    { barge_in: inReply({ times: 1, say: 'Oh, it will be four of us.' }) },
  ]),
  'rough-start': call([
    { barge_in: { on: 'connect', after_s: [0.1, 0.6], say: 'Hello, is anybody there?' } },
    { barge_in: { on: 'thinking_gap', turn: 1, after_s: [0.2, 0.6], say: 'For four people.' } },
    { outage: { turn: 2, duration_s: 2 } },
    { rate_change: { turn: 2, rate: 1.25 } },
  ]),
  manners: call(
    [{ repeat_request: { turn: 2 } }, { dtmf: { turn: 1, digits: '4#' } }],
    {},
    { style: 'rambling' },
  ),
  hesitant: {
    ...under('side-requests'),
    caller: { ...restaurantScenario('side-requests').caller, style: 'hesitant' },
  },
  dictation: under('dictation', { phone_line: {} }, { backchannel: inReply({ times: 1 }) }),
  booking: {
    ...under('book', { noise: { bed: 'office', snr_db: 20 } }),
    caller: { ...restaurantScenario('book').caller, style: 'terse' },
  },
};

const spokenBy = (log) => log.filter((line) => / agent: /.test(line)).join(' ');
const timeOf = (line) => Number(line.split(' ')[1]);
const near = (log, pattern, fromS, toS) =>
  log.some((line) => pattern.test(line) && timeOf(line) > fromS && timeOf(line) < toS);

/** Whether the log shows that the agent really did what a finding says. Any check that is not here is not borne out. */
const BORNE_OUT = {
  dead_air: ({ at_s, end_s }, log) => !near(log, / agent: /, at_s, end_s - 1),
  response_latency: ({ at_s, end_s }, log) =>
    !near(log, / agent: /, at_s, at_s + 1.4) || near(log, /waited/, at_s, end_s + 0.5),
  cut_off_caller: ({ at_s }, log) => near(log, /ended the turn/, at_s - 0.5, at_s + 0.2),
  spurious_reply: ({ at_s, end_s }, log) => near(log, / caller: /, at_s - 0.5, end_s + 1),
  false_yield: ({ at_s, end_s }, log) => near(log, / caller: /, at_s, end_s + 2),
  // It took the caller's first word for nothing, and spoke on.
  time_to_yield: ({ at_s, end_s }, log) => near(log, / ignored /, at_s, end_s),
  must_say: ({ message }, log) =>
    !spokenBy(log)
      .toLowerCase()
      .includes(/"(.*?)"/.exec(message)[1].toLowerCase()),
  fact: ({ message }, log) =>
    /never gave|saved nothing/.test(message) && !/read all of those|The code is/.test(spokenBy(log)),
  state: (_, log) => !/taken care of/.test(spokenBy(log)),
};

export default async function healthy({ seed, grep = '', trials = TRIALS }) {
  const scenariosFor = (agent) => {
    const cases = Object.entries(CASES).filter(([name]) => new RegExp(grep).test(name));
    const entries = VOICES.flatMap((voice) =>
      cases.map(([name, scenario]) => [
        `${name}.${voice}`,
        { ...scenario, agent, trials, caller: { ...scenario.caller, voice } },
      ]),
    );
    return Object.fromEntries(entries);
  };
  const { calls, logOf } = await callReferenceAgent(scenariosFor, seed);
  const failures = calls.flatMap((one) =>
    one.findings
      .filter(({ verdict }) => verdict === 'fail')
      .map((finding) => ({ ...finding, isTrue: BORNE_OUT[finding.check]?.(finding, logOf(one)) ?? false })),
  );
  for (const { isTrue, call: id, check, at_s, message } of failures) {
    console.error(`${isTrue ? 'True' : 'FALSE'} failure in ${id} at ${at_s} s, ${check}: ${message}`);
  }
  const count = (verdict) => calls.filter((one) => one.verdict === verdict).length;
  const detail = `${calls.length} calls: ${count('fail')} failed, ${count('review')} to review, ${count('not_run')} not run`;
  return [
    {
      name: 'false failures of the good agent',
      value: failures.filter(({ isTrue }) => !isTrue).length,
      atMost: 0,
      detail,
    },
  ];
}
