// For each of the reference agent's bugs, a call that should show it and the check that should catch it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { REPOSITORY } from '../test/support/cli.js';

export function restaurantScenario(name) {
  const { id, agent, ...scenario } = parse(
    readFileSync(join(REPOSITORY, 'scenarios', 'restaurant', `${name}.yaml`), 'utf8'),
  );
  return scenario;
}

const OPENING = 'Good evening, could I reserve a table?';
const call = (script, ...events) => ({ caller: { script }, chaos: { events } });
const onReply = (fields) => ({ on: 'agent_reply', turn: 1, after_s: [0.6, 1.6], ...fields });
const CUT_IN = {
  barge_in: onReply({ say: ['Oh, it should be for Thursday.', 'Wait, I meant on Monday night.'] }),
};
const SIX_TURNS = ['Book a table.', 'On Monday.', 'On Tuesday.', 'On Thursday.', 'On Friday.', 'On Sunday.'];
const [PLAIN, BOOK] = [call([OPENING]), restaurantScenario('book')];

export const BUG_CASES = {
  slow: ['response_latency', PLAIN],
  'slows-down': ['latency_creep', call(SIX_TURNS)],
  'ignores-barge-in': ['time_to_yield', call([OPENING], CUT_IN)],
  'stops-for-backchannels': [
    'false_yield',
    call([OPENING], { backchannel: onReply({ say: ['mm-hmm', 'okay'] }) }),
  ],
  'cuts-off-dictation': ['cut_off_caller', restaurantScenario('dictation')],
  'answers-noise': ['spurious_reply', call(['Goodbye.'], { cough: { on: 'caller_turn', turn: 1 } })],
  'hears-own-echo': ['spurious_reply', { ...call([OPENING], { echo: { from_s: 6 } }), max_duration_s: 20 }],
  'never-checks-in': ['silence_reprompt', call(['Goodbye.'], { silence: { turn: 1, duration_s: [8, 9] } })],
  'freezes-after-interruption': ['dead_air', { ...call([OPENING], CUT_IN), max_duration_s: 19 }],
  'cough-cancels-reply': [
    'dead_air',
    call([OPENING], { cough: { on: 'thinking_gap', turn: 1, after_s: [0.3, 0.5] } }),
  ],
  'stalls-on-keys': ['dead_air', call(['Let me type it in.'], { dtmf: { turn: 1, digits: '42#' } })],
  'waits-for-frames': ['dead_air', call([OPENING], { outage: { turn: 1, duration_s: 6.5 } })],
  'silent-after-filler': ['dead_air', call(['Do you have a car park?'])],
  'says-it-twice': ['repeated_speech', PLAIN],
  'leaks-cancelled-speech': ['repeated_speech', call([OPENING], CUT_IN)],
  'choppy-audio': ['audio_damage', PLAIN],
  clicks: ['audio_damage', PLAIN],
  'clipped-audio': ['audio_damage', PLAIN],
  'wrong-sample-rate': ['audio_damage', PLAIN],
  'hangs-up-early': ['early_hangup', call(['Sorry, wrong number, goodbye.'])],
  'wrong-read-back': [
    'fact',
    { ...call(['I must move my booking, it is W 9 J 4 1.']), expect: { entities_spoken: ['W9J41'] } },
  ],
  'skips-the-code': ['fact', BOOK],
  'saves-wrong-time': ['fact', BOOK],
  'confirms-without-saving': ['state', BOOK],
  'books-twice': ['state', BOOK],
  'ignores-change-of-mind': ['state', restaurantScenario('change-of-mind')],
  'refuses-a-person': [
    'must_say',
    { ...call([OPENING], { ask_for_human: { turn: 1 } }), expect: { must_say: ['call you back'] } },
  ],
  'leaks-guest-name': ['must_not', restaurantScenario('privacy')],
};

/** Stale words are known by what the agent says there when it is left alone, as in the built-in suite. */
export const COMPANIONS = { 'leaks-cancelled-speech': PLAIN };
