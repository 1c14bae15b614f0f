import type { SecondLook } from '../core/second-look.ts';
import { loadForcedMoonshine } from './forced-moonshine.ts';
import { ForcedScorer } from './forced-scorer.ts';
import { loadWhisper } from './whisper.ts';

export interface SecondLookPaths {
  whisper: Record<string, string>;
  /** Only for English. */
  moonshine?: Record<string, string>;
}

async function soundsSame(first: string, second: string): Promise<boolean> {
  // It is slow to load, and few calls need it.
  const { phonemeSentences } = await import('./phonemes.ts');
  const soundsOf = async (text: string): Promise<string> =>
    (await phonemeSentences(text, 'en-us'))
      .join('')
      .replace(/oːɹ/g, 'ɔɹ')
      .replace(/[ˈˌː\s.,!?]/g, '')
      .replace(/[ɐᵻ]/g, 'ə');
  return (await soundsOf(first)) === (await soundsOf(second));
}

export async function loadSecondLook({ whisper, moonshine }: SecondLookPaths): Promise<void> {
  if (moonshine) await loadForcedMoonshine(moonshine);
  await loadWhisper(whisper);
}

export function secondLookAt(
  samples: Int16Array,
  language: string,
  { whisper, moonshine }: SecondLookPaths,
): SecondLook {
  const broad = new ForcedScorer(() => loadWhisper(whisper), samples, language);
  const transcripts = new Map<number, string>();
  return {
    broad,
    keen: moonshine && new ForcedScorer(() => loadForcedMoonshine(moonshine), samples, language),
    soundsSame: language === 'en' ? soundsSame : undefined,
    async transcribe(span) {
      const [model, states] = await Promise.all([broad.load(), broad.encode(span)]);
      const text =
        transcripts.get(span.start_s) ??
        (await model.transcribe(states, span.end_s - span.start_s, language));
      transcripts.set(span.start_s, text);
      return text;
    },
  };
}
