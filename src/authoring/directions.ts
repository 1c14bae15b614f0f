// What test scripts write in place of the caller's words.

const KEY_NAMES: Record<string, string> = {
  ...Object.fromEntries(
    'zero one two three four five six seven eight nine'
      .split(' ')
      .map((name, digit) => [name, String(digit)]),
  ),
  ...{ pound: '#', hash: '#', star: '*', asterisk: '*' },
};
const KEYING =
  /^(?:(?:the )?(?:caller|user) )?(?:press(?:es)?|enters?|dials?|keys?(?: in)?|keypad|(?:sends? )?dtmf)(?![a-z])/;
const FILLER_WORDS = /\b(?:followed by|and|then|the|press|keys?|sign|button|digits?|option|number)\b/g;
const USUAL_SILENCE_S = 6;
const BEDS: [bed: string, sign: RegExp][] = [
  ['car', /\b(car|driving|highway|engine)\b/],
  ['cafe', /\b(caf[eé]|restaurant|bar|crowd|chatter|tv|television)\b/],
  ['office', /\b(office|typing|keyboard)\b/],
  ['street', /\b(street|traffic|noise|noisy|wind|sirens?|construction)\b/],
];

/** The keys of a step such as "Press 1 for billing", "DTMF: 1234#" or "*9". Bare digits may as well be spoken. */
export function keysIn(step: string): string | undefined {
  const text = step
    .trim()
    .toLowerCase()
    .replace(/^[[(<]|[\])>]$/g, '');
  if (!KEYING.test(text) && !/^[\d ]*[#*][\d#* ]*$/.test(text)) return undefined;
  const keys = text
    .replace(KEYING, '')
    .replace(/\b(for|to) [a-z].*$/, '')
    .replace(FILLER_WORDS, '')
    .replace(/[a-z]+/g, (name) => KEY_NAMES[name] ?? name)
    .replace(/[\s:=,.'"“”()-]/g, '');
  return /^[\d#*]+$/.test(keys) ? keys : undefined;
}

export function bedFor(text: string): string | undefined {
  const lower = text.toLowerCase();
  return /\b(no|none|quiet|silent)\b/.test(lower)
    ? undefined
    : BEDS.find(([, sign]) => sign.test(lower))?.[0];
}

export interface Direction {
  silenceS?: number;
  bed?: string;
  coughs?: boolean;
}

/** `isBare` says that nothing marks it as a direction, so that it must not be anything a caller might say. */
export function directionOf(written: string, isBare: boolean): Direction | undefined {
  const text = written.trim().toLowerCase().replace(/\.$/, '');
  const quiet =
    /^(silence|long (pause|silence)|no input|says? nothing|(stays?|remains?) (silent|quiet)|(waits?|pauses?)(?= (for )?\d))(?: (?:for |of )?(\d+) ?(s|secs?|seconds?))?$/.exec(
      text,
    );
  if (quiet) return { silenceS: Number(/\d+/.exec(text)?.[0] ?? USUAL_SILENCE_S) };
  // The caller hangs up after its last step anyway.
  if (/^(hangs? ?up|ends? (the )?call|disconnects?)$/.test(text)) return {};
  if (isBare) return undefined;
  if (/\bcough/.test(text)) return { coughs: true };
  const bed = bedFor(text);
  return bed ? { bed } : undefined;
}
