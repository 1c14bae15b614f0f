// Calls that took place, as voicetest and Retell keep them. The caller's side becomes a script.
import type { Fields } from '../fields.ts';
import { TestBuilder } from '../test-builder.ts';

const NOT_WORDS = /[([](inaudible|unintelligible|silence|noise)[^)\]]*[)\]]/gi;

function sideOf(message: Fields): 'user' | 'dtmf' | 'agent' | undefined {
  const role = message.text('role')?.toLowerCase();
  if (role === 'user' || role === 'dtmf') return role;
  return role === 'assistant' || role === 'agent' ? 'agent' : undefined;
}

export function transcriptTest(name: string, messages: readonly Fields[]): TestBuilder {
  const test = new TestBuilder(name);
  const spoken = messages.filter(sideOf);
  if (spoken[0] && sideOf(spoken[0]) !== 'agent') test.caller.speaks_first = true;
  let turn: string[] = [];
  for (const [index, message] of spoken.entries()) {
    const side = sideOf(message);
    turn.push(message.text(side === 'dtmf' ? 'digit' : 'content') ?? '');
    // Pieces with no answer between them are one turn.
    if (spoken[index + 1] && sideOf(spoken[index + 1]!) === side) continue;
    if (side === 'user') test.say(turn.join(' ').replace(NOT_WORDS, ''));
    if (side === 'dtmf') test.press(turn.join(''));
    turn = [];
  }
  test.leaveOut("the agent's replies, and the call's timing");
  return test;
}

export function voicetestResult(result: Fields, fallbackName: string): TestBuilder {
  const test = transcriptTest(
    result.text('test_name') ?? result.text('test_id') ?? fallbackName,
    result.maps('transcript'),
  );
  for (const metric of result.maps('metric_results')) {
    const text = metric.text('metric');
    // A rule test's results are written as metrics too.
    if (text && /^(includes|excludes|pattern)s?:/i.test(text))
      test.leaveOut(`the rule "${text}". Import the tests file for it`);
    else if (text) test.judge('should', text, metric.text('threshold'));
  }
  if (result.maps('tools_called').length > 0) test.leaveOut('tools_called');
  return test;
}

export function retellCall(call: Fields, fallbackName: string): TestBuilder {
  // Only this list has the keys that were pressed.
  const whole = call.maps('transcript_with_tool_calls');
  return transcriptTest(
    call.text('call_id') ?? fallbackName,
    whole.length > 0 ? whole : call.maps('transcript_object'),
  );
}
