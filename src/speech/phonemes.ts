import { spawnSync } from 'node:child_process';
import { phonemize } from 'phonemizer';
import { CallbackError } from '../core/errors.ts';
import { isEnglish } from '../core/languages.ts';
import { printable } from '../core/text.ts';
import { asSpoken } from '../words/as-spoken.ts';

const PAUSE_MARKS = /([,.;:!?…—।]+)(?=\s|$|["”)])/u;

function withEspeak(phrase: string, language: string): string {
  const { error, status, stdout, stderr } = spawnSync('espeak-ng', ['-q', '--ipa', '-v', language], {
    input: phrase,
    encoding: 'utf8',
  });
  if (status === 0) return stdout.trim().replace(/\s+/g, ' ');
  const isMissing = (error as NodeJS.ErrnoException | undefined)?.code === 'ENOENT';
  const cause = isMissing
    ? 'needs espeak-ng, which is not installed'
    : `failed in espeak-ng (${printable(stderr.trim(), 200)})`;
  throw new CallbackError(
    `Speaking "${language}" ${cause}.`,
    `${isMissing ? 'Install it' : 'Choose another language'}, or play WAV files with "audio:".`,
  );
}

/** IPA for each sentence of some text, with the punctuation that shapes its melody. `accent` is an eSpeak voice. */
export async function phonemeSentences(text: string, accent: string): Promise<string[]> {
  const soundsOf = async (phrase: string): Promise<string> =>
    isEnglish(accent) ? (await phonemize(phrase, accent)).join(' ') : withEspeak(phrase, accent);
  const sentences = [''];
  // A phonemizer drops punctuation, so it gets the text between the marks.
  const parts = (isEnglish(accent) ? asSpoken(text) : text).split(PAUSE_MARKS);
  for (let i = 0; i < parts.length; i += 2) {
    const phrase = parts[i]!.trim();
    const mark = parts[i + 1] ?? '';
    const sounds = phrase ? await soundsOf(phrase) : '';
    // A word in another script comes back wrapped in language names, such as "(hi)".
    sentences[sentences.length - 1] += ` ${sounds.replace(/\([a-z-]+\)/g, '')}${mark}`;
    if (/[.!?]/.test(mark)) sentences.push('');
  }
  return sentences.map((sentence) => sentence.trim()).filter(Boolean);
}
