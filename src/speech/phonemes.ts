import { phonemize } from 'phonemizer';

const PAUSE_MARKS = /([,.;:!?…—]+)(?=\s|$|["”)])/u;

function spellOut(digits: string): string {
  return [...digits.replace(/\D/g, '')].join(' ');
}

/** Rewrites what the phonemizer would read in a way that no caller does. */
export function asSpoken(text: string): string {
  return text
    .replaceAll('’', "'")
    .replace(/\b(Mr|Mrs|Ms|Dr|St)\./g, '$1')
    .replace(/\b([ap])\.m\./gi, '$1m')
    .replace(/\$(\d[\d,]*)\.(\d\d)\b/g, '$1 dollars $2')
    .replace(/\$(\d[\d,]*\d|\d)/g, '$1 dollars')
    .replace(/\b(\d{1,2}):00\b/g, '$1')
    .replace(/\b(\d{3}[-.])?\d{3}[-.]\d{4}\b/g, (phone) => phone.split(/[-.]/).map(spellOut).join(', '))
    .replace(/\b\d{7,}\b/g, spellOut)
    .replace(/\b(?=[A-Z]*\d)(?=\d*[A-Z])(?!\d+[AP]M\b)[A-Z\d]{3,}\b/g, (code) => [...code].join(' '));
}

/** IPA for each sentence of some English text, with the punctuation that shapes its melody. */
export async function phonemeSentences(text: string, accent: 'en-us' | 'en'): Promise<string[]> {
  const sentences = [''];
  // The phonemizer drops punctuation, so it gets the text between the marks.
  const parts = asSpoken(text).split(PAUSE_MARKS);
  for (let i = 0; i < parts.length; i += 2) {
    const phrase = parts[i]!.trim();
    const mark = parts[i + 1] ?? '';
    const sounds = phrase ? (await phonemize(phrase, accent)).join(' ') : '';
    // A word in another script comes back wrapped in language names, such as "(hi)".
    sentences[sentences.length - 1] += ` ${sounds.replace(/\([a-z-]+\)/g, '')}${mark}`;
    if (/[.!?]/.test(mark)) sentences.push('');
  }
  return sentences.map((sentence) => sentence.trim()).filter(Boolean);
}
