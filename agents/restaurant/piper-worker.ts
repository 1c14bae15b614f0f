import { readFileSync } from 'node:fs';
import { finishSpeech } from '../../src/audio/clip.ts';
import { resample } from '../../src/audio/resample.ts';
import { SAMPLE_RATE_HZ } from '../../src/core/time.ts';
import { floats, floatsOf, integers, sessionFor } from '../../src/speech/onnx.ts';
import { phonemeSentences } from '../../src/speech/phonemes.ts';

/** Noise in the voice, length, and noise in the timing. With none in the timing, a sentence always takes as long. */
const SCALES = [0.6, 0.95, 0];

interface VoiceConfig {
  audio: { sample_rate: number };
  /** The accent whose phonemes it learned. It mumbles any other. */
  espeak: { voice: string };
  phoneme_id_map: Record<string, number[]>;
}

export async function speak({
  paths,
  text,
}: {
  paths: Record<string, string>;
  text: string;
}): Promise<Int16Array> {
  const session = await sessionFor(paths.model!, { graphOptimizationLevel: 'disabled' });
  const { audio, espeak, phoneme_id_map: ids }: VoiceConfig = JSON.parse(readFileSync(paths.config!, 'utf8'));
  const phonemes = [...(await phonemeSentences(text, espeak.voice)).join(' ')].filter(
    (symbol) => ids[symbol],
  );
  // The model expects a start mark, a pad after every symbol, and an end mark.
  const input = [...['^', ...phonemes].flatMap((symbol) => [...ids[symbol]!, ...ids._!]), ...ids.$!];
  const outputs = await session.run({
    input: integers(input, [1, input.length]),
    input_lengths: integers([input.length], [1]),
    scales: floats(SCALES, [SCALES.length]),
  });
  return finishSpeech(resample(floatsOf(outputs, 'output'), audio.sample_rate, SAMPLE_RATE_HZ));
}
