let languageNames: Intl.DisplayNames | undefined;

/** A language's two-letter code, from a tag such as "es-MX" or its English name. `undefined` if it is neither. */
export function languageCode(written: string): string | undefined {
  const tag = written.trim().toLowerCase();
  // The list of names takes 30 ms to load, and most runs need no other language.
  if (tag === 'en') return tag;
  const code = /^([a-z]{2})([-_][a-z\d]+)*$/.exec(tag)?.[1];
  languageNames ??= new Intl.DisplayNames('en', { type: 'language', fallback: 'none' });
  const names = languageNames;
  if (code) return names.of(code) ? code : undefined;
  const letters = [...'abcdefghijklmnopqrstuvwxyz'];
  const codes = letters.flatMap((first) => letters.map((second) => first + second));
  return codes.find((candidate) => names.of(candidate)?.toLowerCase() === tag);
}

export function isEnglish(language: string): boolean {
  return /^(en([-_].*)?|english)$/i.test(language);
}

/** What a caller says into dead air. */
const HELLO: Record<string, string> = {
  de: 'Hallo?',
  es: '¿Hola?',
  fr: 'Allô?',
  hi: 'हैलो?',
  it: 'Pronto?',
  nl: 'Hallo?',
  pt: 'Alô?',
};

const GOODBYE: Record<string, string> = {
  de: 'Danke, auf Wiederhören.',
  es: 'Gracias, adiós.',
  fr: 'Merci, au revoir.',
  hi: 'अलविदा',
  it: 'Grazie, arrivederci.',
  nl: 'Bedankt, tot ziens.',
  pt: 'Obrigada, tchau.',
};

export function goodbyeIn(language: string): string {
  return GOODBYE[languageCode(language) ?? ''] ?? 'Thank you, goodbye.';
}

export function helloIn(language: string): string {
  return HELLO[languageCode(language) ?? ''] ?? 'Hello?';
}
