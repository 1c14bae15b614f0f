import { bedFor } from '../directions.ts';
import type { Fields } from '../fields.ts';
import { TestBuilder } from '../test-builder.ts';

const RATES: [sign: RegExp, rate: number][] = [
  [/fast|rapid|quick|rushed/i, 1.25],
  [/slow/i, 0.85],
];
const VOICES: [sign: RegExp, voice: string][] = [
  [/british|english accent|london|scottish/i, 'female_uk_1'],
  [/india|hindi/i, 'female_in_1'],
  [/spanish|mexican|hispanic|latin/i, 'female_es_1'],
];
const PLAIN = /^(none|normal|neutral|standard|quiet|clear|n\/a)\b/i;

/** Its traits are free text, so only the plain ones become real. */
function addVoice(test: TestBuilder, traits: Fields): void {
  const carry = (key: string, use: (text: string) => unknown): void => {
    const text = traits.text(key);
    if (text && !PLAIN.test(text) && use(text) === undefined) test.leaveOut(`the ${key} "${text}"`);
  };
  const setting =
    <Value>(name: string, choices: [RegExp, Value][]) =>
    (text: string) => {
      test.caller[name] = choices.find(([sign]) => sign.test(text))?.[1];
      return test.caller[name];
    };
  carry('pace', setting('speaking_rate', RATES));
  carry('accent', setting('voice', VOICES));
  carry('background_noise', (text) => {
    const bed = bedFor(text);
    if (bed) test.chaos.noise = { bed, snr_db: 15 };
    return bed;
  });
  for (const key of traits.unread) carry(key, () => undefined);
}

export function autovoiceevalsScenario(fields: Fields, fallbackName: string): TestBuilder {
  const test = new TestBuilder(fields.text('id') ?? fields.text('persona_name') ?? fallbackName);
  const about = ['persona_name', 'persona_background', 'attack_strategy'].flatMap(
    (key) => fields.text(key) ?? [],
  );
  test.caller.persona = about.map((text) => text.replace(/\.?$/, '.')).join(' ');
  addVoice(test, fields.map('voice_characteristics'));
  for (const line of fields.texts('caller_script')) test.act(line);
  for (const text of fields.texts('agent_should')) test.judge('should', text);
  for (const text of fields.texts('agent_should_not')) test.judge('should_not', text);
  for (const key of fields.unread) test.leaveOut(key);
  return test;
}
