import { describe, expect, it } from 'vitest';
import { failedChecks } from '../support/cli.js';
import { RaceAgent } from '../support/race-agent.js';
import { BARGE_IN, hearing, judge, makePlan, simulate, speech } from '../support/simulate.js';

const [GREETING, QUESTION, CHECK_IN] = [speech(2), speech(4), speech(1)];
const WORDS = [
  [GREETING, 'Welcome to the bistro.'],
  [QUESTION, 'Which evening suits your party?'],
  [CHECK_IN, 'Are you still there?'],
];
const AGENT = { greeting: GREETING, replies: [QUESTION] };
const LINES = ['A table for two', 'Saturday please', 'Thanks, goodbye'];
const persona = { knows: {}, patience: 4, max_turns: 12 };
const listening = (words = WORDS) => ({ recognize: hearing(...words), isLive: true });

/** One call of a persona that takes `thinkS` over each line. */
async function improvise({ thinkS = 0, agent = AGENT, lines = LINES, ...planned } = {}) {
  const [said, cues] = [[], []];
  const mindOn = (clock) => ({
    think(cue, onThought) {
      cues.push(cue);
      const say = lines[said.length];
      const thought = say ? { line: { say, follows: cue.follows } } : { problem: 'The model is down.' };
      this.latest = thought.line;
      clock.at(clock.nowMs() + 1000 * thinkS, () => onThought(thought));
    },
    commit() {
      said.push(this.latest);
    },
    get isDone() {
      return said.length === LINES.length;
    },
  });
  const record = await simulate(makePlan({ script: [], persona, ...planned }), agent, {
    ...listening(),
    mindOn,
  });
  const script = said.length === LINES.length ? said : [...said, { say: 'Goodbye' }];
  const whole = { ...record, plan: { ...record.plan, script } };
  return { record: whole, cues, call: judge(whole).calls[0] };
}

const waitsS = ({ speech: { caller, agent } }) =>
  caller.map(({ start_s }) => start_s - agent.findLast(({ end_s }) => end_s < start_s).end_s);

describe('a persona', () => {
  it('thinks while it waits to be sure that the agent is done, and so is as quick as a script', async () => {
    const { call, cues } = await improvise({ thinkS: 0.6 });
    expect([call.verdict, call.speech.caller.map(({ text }) => text)]).toEqual(['pass', LINES]);
    expect(Math.max(...waitsS(call))).toBeLessThan(1.5);
    expect(cues.map(({ said }) => said.length)).toEqual([1, 3, 5]);
    expect(cues[1].said.map(({ text }) => text)).toEqual([WORDS[0][1], LINES[0], WORDS[1][1]]);
  });

  it('knows what it said in a barge-in', async () => {
    const { call, cues } = await improvise({ chaos: [BARGE_IN] });
    expect([call.verdict, call.disturbances[0].outcome]).toEqual(['pass', 'yielded']);
    expect(cues[1].said.filter(({ speaker }) => speaker === 'caller').map(({ text }) => text)).toEqual([
      LINES[0],
      BARGE_IN.say,
    ]);
  });

  it('does not hold a check-in against an agent that it kept waiting', async () => {
    const options = { greeting: { samples: GREETING }, replies: [{ samples: QUESTION }], checkIn: CHECK_IN };
    const agent = (clock, line) => new RaceAgent(clock, line, options);
    const { call, cues } = await improvise({ thinkS: 9, agent, chaos: [{ type: 'noise', snr_db: 30 }] });
    expect(call.speech.agent.filter(({ text }) => text === WORDS[2][1]).length).toBeGreaterThan(2);
    expect([call.verdict, cues.length, JSON.stringify(cues)]).toEqual([
      'pass',
      3,
      expect.not.stringContaining('still there'),
    ]);
  });

  it('is not_run if the agent hangs up on its thinking, and fails one that hangs up on its line', async () => {
    const impatient = (clock, line) => {
      line.audio(GREETING);
      clock.at(9000, () => line.hangUp());
      return { hear() {} };
    };
    expect((await improvise({ thinkS: 20, agent: impatient })).call).toMatchObject({
      verdict: 'not_run',
      reason: expect.stringMatching(/kept it waiting/),
    });
    expect(failedChecks((await improvise({ agent: { ...AGENT, hangUpAtTurn: 2 } })).call)).toEqual([
      'early_hangup',
    ]);
  });

  it('is not_run when its model fails', async () => {
    expect((await improvise({ lines: LINES.slice(0, 1) })).call).toMatchObject({
      verdict: 'not_run',
      reason: 'The model is down.',
    });
  });

  it('says when its recorded lines no longer fit, and blames the agent for nothing that they may have caused', async () => {
    const { plan } = (await improvise()).record;
    const again = async (question, state) => {
      const expecting = {
        ...plan,
        expect: { ...plan.expect, state: { match: [{ field: 'booked', equals: 'yes' }], timeout_s: 1 } },
      };
      const record = await simulate(expecting, AGENT, listening([WORDS[0], [QUESTION, question]]));
      return judge({ ...record, state: { format: 1, value: { booked: state } } }).calls[0];
    };
    expect((await again('And which evening would be good?', 'yes')).verdict).toBe('pass');
    expect((await again('And which evening would be good?', 'no')).verdict).toBe('fail');
    expect((await again('Tell me your card number first.', 'yes')).findings).toMatchObject([
      { check: 'caller', verdict: 'review' },
    ]);
    expect(await again('Tell me your card number first.', 'no')).toMatchObject({
      verdict: 'not_run',
      reason: expect.stringMatching(/line 2 no longer fits/),
    });
  });
});

it('presses keys as a step of a script, as tones and as events, and times the answer from them', async () => {
  const record = await simulate(makePlan({ script: [{ press: '12#' }, 'Thanks, goodbye'] }));
  const { verdict, replies, speech: heard, disturbances } = judge(record).calls[0];
  expect([verdict, heard.caller[0].text, record.keys.map(({ key }) => key).join('')]).toEqual([
    'pass',
    '[keypad 12#]',
    '12#',
  ]);
  expect(replies[0].at_s).toBe(disturbances[0].end_s);
});
