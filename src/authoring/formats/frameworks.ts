// The scenario files of LiveKit Agents and Pipecat.
import type { Fields } from '../fields.ts';
import { literally, TestBuilder } from '../test-builder.ts';

const REPLY_EVENTS = ['response', 'llm_response', 'tts_response'];
const REPLY_STARTS = ['llm_started', 'bot_started_speaking'];
const LEAST_INTERRUPTION_S = 0.3;

export function liveKitScenario(fields: Fields, fallbackName: string): TestBuilder {
  const test = new TestBuilder(fields.text('label') ?? fallbackName);
  test.caller.persona = fields.text('instructions');
  for (const text of fields.texts('agent_expectations')) test.judge('should', text);
  for (const key of fields.unread) test.leaveOut(key);
  return test;
}

function addExpectation(test: TestBuilder, expected: Fields, occasion: string): void {
  const event = expected.text('event') ?? '';
  if (!REPLY_EVENTS.includes(event) || /^true$/i.test(expected.text('absent') ?? '')) {
    test.leaveOut(`the expected ${expected.has('absent') ? 'absence of ' : ''}${event}`);
    return;
  }
  for (const says of expected.texts('text_contains')) test.expect(literally(says));
  for (const pattern of expected.texts('text_matches')) test.expect(pattern);
  // A phrase that is forbidden here would be forbidden in the whole call.
  for (const says of expected.texts('text_excludes')) test.judge('should_not', `${occasion}says "${says}"`);
  for (const text of expected.texts('eval')) test.judge('should', occasion + text);
  for (const key of expected.unread) test.leaveOut(key);
}

function wordsOf(turn: Fields, test: TestBuilder): string {
  const parts = [turn.raw('user') ?? []].flat();
  if (parts.some((part) => typeof part === 'object')) test.leaveOut('pause_ms');
  return parts.filter((part) => typeof part !== 'object').join(' ');
}

function addTurn(test: TestBuilder, turn: Fields): void {
  const [words, keys, after] = [wordsOf(turn, test), turn.text('dtmf'), turn.map('send_after')];
  const interrupts = words !== '' && REPLY_STARTS.includes(after.text('event') ?? '');
  if (interrupts)
    test.interrupt(words, Math.max(LEAST_INTERRUPTION_S, Number(after.text('delay_ms') ?? 0) / 1000 || 0));
  else test.say(words);
  if (keys) test.press(keys);
  if (!interrupts && after.has('delay_ms')) test.leaveOut('send_after');
  const occasion = interrupts ? `After the caller cuts in with "${words}": ` : test.occasion;
  for (const expected of turn.maps('expect')) addExpectation(test, expected, occasion);
  for (const key of turn.unread) test.leaveOut(key);
}

export function pipecatScenario(fields: Fields, fallbackName: string): TestBuilder {
  const test = new TestBuilder(fields.text('name') ?? fallbackName);
  for (const key of ['persona', 'goal', 'max_turns']) test.caller[key] = fields.text(key);
  for (const turn of fields.maps('turns')) addTurn(test, turn);
  for (const text of fields.texts('success')) test.judge('should', text);
  for (const metric of fields.maps('metrics')) {
    const criterion = metric.text('criterion');
    if (criterion) test.judge('should', criterion);
    else test.leaveOut(`the metric ${metric.text('measure') ?? metric.text('name')}`);
  }
  // These choose Pipecat's own models.
  fields.ignore('scenarios', 'user', 'judge', 'simulator', 'stop_on_failure');
  for (const key of fields.unread) test.leaveOut(key);
  return test;
}
