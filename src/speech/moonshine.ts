import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { SAMPLE_RATE_HZ } from '../core/time.ts';
import { levelled, splitForModel } from './speech-clips.ts';

interface Recognizer {
  createStream(): { acceptWaveform(audio: { samples: Float32Array; sampleRate: number }): void };
  decode(stream: unknown): void;
  getResult(stream: unknown): { text: string };
}

let recognizer: Recognizer | undefined;

/** sherpa reads tokens from a file of its own layout: each token's bytes in base64, then its id. */
function tokenTable(tokenizerPath: string): string {
  const vocabulary: Record<string, number> = JSON.parse(readFileSync(tokenizerPath, 'utf8')).model.vocab;
  const line = ([token, id]: [string, number]): string =>
    `${Buffer.from(token.replaceAll('▁', ' ')).toString('base64')} ${id}\n`;
  return Object.entries(vocabulary).map(line).join('');
}

export function loadMoonshine(paths: Record<string, string>): Recognizer {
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

export function recognize(paths: Record<string, string>, speech: Int16Array): string {
  const model = loadMoonshine(paths);
  const texts = splitForModel(speech).map((clip) => {
    const stream = model.createStream();
    stream.acceptWaveform({ samples: levelled(clip), sampleRate: SAMPLE_RATE_HZ });
    model.decode(stream);
    return model.getResult(stream).text.trim();
  });
  return texts.join(' ').trim();
}
