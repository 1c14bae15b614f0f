import { readFileSync } from 'node:fs';
import { finishSpeech } from '../../audio/clip.ts';
import { concat } from '../../audio/pcm.ts';
import { resample } from '../../audio/resample.ts';
import { isEnglish } from '../../core/languages.ts';
import { SAMPLE_RATE_HZ, toSamples } from '../../core/time.ts';
import { floats, floatsOf, integers, sessionFor } from '../onnx.ts';
import { phonemeSentences } from '../phonemes.ts';

const MODEL_RATE_HZ = 24_000;
const STYLE_SIZE = 256;
const MAX_TOKENS = 500;
const PART_GAP_SAMPLES = toSamples(0.25);
// The samples depend on the thread count, so it is fixed. Optimising the graph costs 1 s and gains nothing.
const SESSION_OPTIONS = { intraOpNumThreads: 2, graphOptimizationLevel: 'disabled' } as const;

export interface SpeakTask {
  paths: Record<string, string>;
  stylePath: string;
  accent: string;
  rate: number;
  text: string;
}

/** Packs words into as few model runs as fit, and prefers to break between sentences. */
function packed(sentences: readonly string[]): string[] {
  const units = sentences.flatMap((sentence) =>
    sentence.length > MAX_TOKENS ? sentence.split(' ') : sentence,
  );
  const parts: string[] = [];
  for (const unit of units) {
    const last = parts.at(-1);
    if (last !== undefined && last.length + unit.length < MAX_TOKENS)
      parts[parts.length - 1] = `${last} ${unit}`;
    else parts.push(unit.slice(0, MAX_TOKENS));
  }
  return parts;
}

export async function speak({ paths, stylePath, accent, rate, text }: SpeakTask): Promise<Int16Array> {
  const session = await sessionFor(paths.model!, SESSION_OPTIONS);
  const vocabulary: Record<string, number> = JSON.parse(readFileSync(paths.tokenizer!, 'utf8')).model.vocab;
  const styles = new Float32Array(Uint8Array.from(readFileSync(stylePath)).buffer);
  const pieces: Int16Array[] = [];
  for (const phonemes of packed(await phonemeSentences(text, accent))) {
    const symbols = isEnglish(accent) ? phonemes.replaceAll('r', 'ɹ') : phonemes;
    const tokens = [...symbols].flatMap((symbol) => vocabulary[symbol] ?? []);
    const outputs = await session.run({
      input_ids: integers([0, ...tokens, 0], [1, tokens.length + 2]),
      style: floats(styles.slice(tokens.length * STYLE_SIZE, (tokens.length + 1) * STYLE_SIZE), [
        1,
        STYLE_SIZE,
      ]),
      speed: floats([rate], [1]),
    });
    if (pieces.length > 0) pieces.push(new Int16Array(PART_GAP_SAMPLES));
    pieces.push(finishSpeech(resample(floatsOf(outputs, 'waveform'), MODEL_RATE_HZ, SAMPLE_RATE_HZ)));
  }
  return concat(pieces);
}
