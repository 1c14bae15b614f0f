import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { blockLevelsDb, loudestDb } from '../audio/level.ts';
import { toFloat } from '../audio/pcm.ts';
import { SAMPLE_RATE_HZ, toSamples } from '../core/time.ts';

interface Recognizer {
  createStream(): { acceptWaveform(audio: { samples: Float32Array; sampleRate: number }): void };
  decode(stream: unknown): void;
  getResult(stream: unknown): { text: string };
}

const MAX_CLIP_SAMPLES = toSamples(20);
const SPLIT_SEARCH_SAMPLES = toSamples(6);
const BLOCK_SAMPLES = toSamples(0.1);
const PAD_SAMPLES = toSamples(0.15);
const TARGET_DB = -16;

let recognizer: Recognizer | undefined;

/** sherpa reads tokens from a file of its own layout: each token's bytes in base64, then its id. */
function tokenTable(tokenizerPath: string): string {
  const vocabulary: Record<string, number> = JSON.parse(readFileSync(tokenizerPath, 'utf8')).model.vocab;
  const line = ([token, id]: [string, number]): string =>
    `${Buffer.from(token.replaceAll('▁', ' ')).toString('base64')} ${id}\n`;
  return Object.entries(vocabulary).map(line).join('');
}

export function loadRecognizer(paths: Record<string, string>): Recognizer {
  if (recognizer) return recognizer;
  const { OfflineRecognizer } = createRequire(import.meta.url)('sherpa-onnx-node');
  const folder = mkdtempSync(join(tmpdir(), 'callback-'));
  try {
    const tokens = join(folder, 'tokens.txt');
    writeFileSync(tokens, tokenTable(paths.tokenizer!));
    const moonshine = { encoder: paths.encoder, mergedDecoder: paths.decoder };
    recognizer = new OfflineRecognizer({ modelConfig: { moonshine, tokens, numThreads: 1 } }) as Recognizer;
    return recognizer;
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** The model takes short clips, so long speech is split where it is quietest. */
function splitForModel(samples: Int16Array): Int16Array[] {
  if (samples.length <= MAX_CLIP_SAMPLES) return [samples];
  const searchFrom = MAX_CLIP_SAMPLES - SPLIT_SEARCH_SAMPLES;
  const levelsDb = blockLevelsDb(samples.subarray(searchFrom, MAX_CLIP_SAMPLES), BLOCK_SAMPLES);
  const at = searchFrom + (levelsDb.indexOf(Math.min(...levelsDb)) + 0.5) * BLOCK_SAMPLES;
  return [samples.subarray(0, at), ...splitForModel(samples.subarray(at))];
}

/** The English words in some speech. Empty text means unsure, not silent. */
export function recognize(paths: Record<string, string>, speech: Int16Array): string {
  const model = loadRecognizer(paths);
  const texts = splitForModel(speech).map((clip) => {
    const gain = 10 ** ((TARGET_DB - loudestDb(blockLevelsDb(clip, BLOCK_SAMPLES))) / 20);
    const levelled = toFloat(clip).map((sample) => sample * gain);
    const samples = new Float32Array(clip.length + 2 * PAD_SAMPLES);
    samples.set(levelled, PAD_SAMPLES);
    const stream = model.createStream();
    stream.acceptWaveform({ samples, sampleRate: SAMPLE_RATE_HZ });
    model.decode(stream);
    return model.getResult(stream).text.trim();
  });
  return texts.join(' ').trim();
}
