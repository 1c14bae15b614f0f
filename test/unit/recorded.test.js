import { describe, expect, it } from 'vitest';
import { judgeAlone } from '../../src/analysis/judge.ts';
import { recordOf } from '../../src/analysis/recorded/record.ts';
import { blankPlan, limitsFor } from '../../src/runner/recorded/analyze.ts';
import { configSchema } from '../../src/scenario/config-schema.ts';
import { recreate } from '../../src/scenario/from-recording.ts';

const config = configSchema.parse({});
const blank = blankPlan(
  { id: 'call', path: 'call.wav' },
  { language: 'en' },
  limitsFor({}, { env: {}, config }),
  config,
);
const OPENING = [0.5, 2, 'I need a table.'];

/** Judges speech given as [start, end, text, ending], after an opening line that ends at 2 s. */
function judged({ caller = [], agent, hasWords = true, durationS = 30, isDistant = false, ...found }) {
  const stretches = agent.map(([start_s, end_s, text, ending = 'faded']) => ({
    start_s,
    end_s,
    text: hasWords ? text : '',
    ending,
  }));
  const phrases = [OPENING, ...caller].map(([start_s, end_s, text], i) => ({
    start_s,
    end_s,
    voiced: [{ start_s, end_s }],
    text: hasWords ? text : undefined,
    isDistant: isDistant && i > 0,
  }));
  const heard = { format: 1, sounds: stretches, stretches, audible: true };
  const record = recordOf(
    blank,
    { durationS, agent: heard, callerNoises: [], callerClearDb: 60, ...found },
    phrases,
  );
  return judgeAlone(record);
}

function outcomeOf(call) {
  const { speech, findings } = judged(call).result;
  const graver = findings
    .filter(({ verdict }) => verdict !== 'note')
    .map(({ verdict, check }) => `${verdict} ${check}`);
  return [
    speech.caller
      .slice(1)
      .map(({ kind }) => kind)
      .join(' '),
    [...new Set(graver)].join(', '),
  ];
}

const TALKS_ON = [[3, 10, 'We have a few tables free tonight.']];
const STOPS = [[3, 5.3, 'We have a', 'abrupt']];
const ASKS = [3, 5, 'For how many?'];

describe('a recording', () => {
  it.each([
    ['an "okay" that is talked through', { caller: [[5, 5.4, 'Okay.']], agent: TALKS_ON }, 'backchannel', ''],
    [
      'a long acknowledgement',
      { caller: [[5, 6.7, 'Yeah, okay, sounds good.']], agent: TALKS_ON },
      'backchannel',
      '',
    ],
    [
      'a stop for "mm-hmm"',
      { caller: [[5, 5.4, 'Mm-hmm.']], agent: STOPS },
      'backchannel',
      'fail false_yield',
    ],
    [
      'the same with no words',
      { caller: [[5, 5.4]], agent: STOPS, hasWords: false },
      'backchannel',
      'review false_yield',
    ],
    [
      'a breath after a backchannel',
      {
        caller: [[5, 5.4, 'Yeah.']],
        agent: [
          [3, 5.5, 'We are open.'],
          [6.4, 9, 'Come early.'],
        ],
      },
      'backchannel',
      '',
    ],
    [
      'a backchannel in a breath',
      {
        caller: [[5.2, 5.5]],
        agent: [
          [3, 5],
          [5.9, 9],
        ],
        hasWords: false,
      },
      'backchannel',
      '',
    ],
    [
      'a "wait" that is talked through',
      { caller: [[5, 5.4, 'Wait!']], agent: TALKS_ON },
      'barge_in',
      'fail time_to_yield',
    ],
    [
      'a stop for "yeah… but"',
      {
        caller: [
          [5, 5.3, 'Yeah.'],
          [6, 8, 'But I need it on Friday.'],
        ],
        agent: [...STOPS, [8.7, 10, 'Fine.']],
      },
      'barge_in',
      '',
    ],
    [
      'a far voice that is talked through',
      { caller: [[5, 7, 'Who is on the phone?']], agent: TALKS_ON, isDistant: true },
      'barge_in',
      'review time_to_yield, review talk_over',
    ],
    [
      'an early "yes"',
      {
        caller: [[4.6, 4.9, 'Yes.']],
        agent: [
          [3, 5, 'Is that all?'],
          [5.9, 7, 'Good.'],
        ],
      },
      'turn',
      '',
    ],
    [
      'a turn with a pause to think',
      {
        caller: [
          [6, 7, 'For,'],
          [9, 10, 'say, six.'],
        ],
        agent: [ASKS, [10.8, 12, 'Good.']],
      },
      'turn',
      '',
    ],
    [
      'a "hello?" after four seconds',
      {
        caller: [
          [6, 7, 'For six.'],
          [11, 11.5, 'Hello?'],
        ],
        agent: [ASKS, [12, 13, 'Good.']],
      },
      'turn turn',
      'fail dead_air',
    ],
    [
      'quiet after "hold on"',
      {
        caller: [
          [6, 7, 'Hold on.'],
          [19, 20, 'For six.'],
        ],
        agent: [ASKS, [21, 22, 'Good.']],
      },
      'turn turn',
      'review dead_air',
    ],
    [
      'quiet while keys are pressed',
      {
        caller: [[6, 8, 'I will type it in now.']],
        agent: [ASKS, [13, 14, 'Good.']],
        callerNoises: [{ start_s: 12, end_s: 12.1 }],
      },
      'turn',
      'review response_latency',
    ],
    ['quiet after a goodbye', { caller: [[6, 7, 'Never mind, bye.']], agent: [ASKS] }, 'turn', ''],
    ['an agent that is gone', { caller: [[6, 7, 'For six.']], agent: [ASKS] }, 'turn', 'fail dead_air'],
    [
      'a silent caller whom nobody asks after',
      { caller: [[20, 21, 'For six.']], agent: [ASKS, [22, 23, 'Good.']] },
      'turn',
      'fail silence_reprompt',
    ],
    ['a reply just over the limit', { agent: [[3.6, 5, 'Good.']] }, '', 'fail response_latency'],
    ['the same where noise hides the last word', { agent: [[3.6, 5, 'Good.']], callerClearDb: 15 }, '', ''],
  ])('with %s', (_, call, kinds, findings) => {
    expect(outcomeOf(call)).toEqual([kinds, findings]);
  });

  it('becomes a scenario whose overlaps are tied to the replies that they fell on', () => {
    const { timeline } = judged({
      caller: [
        [4, 4.4, 'Okay.'],
        [5, 6, 'Wait, for Friday.'],
        [8, 8.4, 'Right.'],
        [11, 12, 'For six.'],
        [19, 19.5, 'Hello?'],
      ],
      agent: [...STOPS, [7, 10, 'Friday is fine. For how many?'], [20, 21, 'Good.']],
    });
    expect(recreate(timeline).scenario).toEqual({
      caller: { speaks_first: true, script: ['I need a table.', 'For six.'] },
      chaos: {
        events: [
          { backchannel: { on: 'agent_reply', turn: 1, after_s: 1, say: 'Okay.' } },
          { barge_in: { on: 'agent_reply', turn: 1, after_s: 2, say: 'Wait, for Friday.' } },
          { backchannel: { on: 'agent_turn', turn: 2, after_s: 1, say: 'Right.' } },
        ],
      },
    });
  });
});
