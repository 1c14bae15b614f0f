import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { SAMPLE_RATE_HZ } from '../core/time.ts';
import { scratchPath } from '../files.ts';
import { runnableGraph } from './runnable-graph.ts';
import { levelled, splitForModel } from './speech-clips.ts';

interface Recognizer {
  createStream(): { acceptWaveform(audio: { samples: Float32Array; sampleRate: number }): void };
  decodeAsync(stream: unknown): Promise<{ text: string }>;
}

let loaded: Promise<Recognizer> | undefined;

/** sherpa reads tokens from a file of its own layout: each token's bytes in base64, then its id. */
function tokenTable(tokenizerPath: string): string {
  const vocabulary: Record<string, number> = JSON.parse(readFileSync(tokenizerPath, 'utf8')).model.vocab;
  const line = ([token, id]: [string, number]): string =>
    `${Buffer.from(token.replaceAll('▁', ' ')).toString('base64')} ${id}\n`;
  return Object.entries(vocabulary).map(line).join('');
}

async function load(paths: Record<string, string>): Promise<Recognizer> {
  const { OfflineRecognizer } = createRequire(import.meta.url)('sherpa-onnx-node');
  // sherpa opens only files. A worker's parent names the folder, so that it can clear up after a kill.
  const folder = process.env.CALLBACK_WORKER_SCRATCH ?? scratchPath();
  mkdirSync(folder, { mode: 0o700, recursive: true });
  try {
    const tokens = join(folder, 'tokens.txt');
    const moonshine = { encoder: join(folder, 'encoder.onnx'), mergedDecoder: join(folder, 'decoder.onnx') };
    writeFileSync(tokens, tokenTable(paths.tokenizer!));
    writeFileSync(moonshine.encoder, await runnableGraph(paths.encoder!));
    writeFileSync(moonshine.mergedDecoder, await runnableGraph(paths.decoder!));
    // V8 would keep the copies of the graphs, 100 MB, for as long as the model runs.
    globalThis.gc?.();
    return new OfflineRecognizer({ modelConfig: { moonshine, tokens, numThreads: 1 } });
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export function loadMoonshine(paths: Record<string, string>): Promise<Recognizer> {
  loaded ??= load(paths);
  return loaded;
}

/** Runs on a thread of its own, so one copy of the model can serve every core. */
export async function recognize(paths: Record<string, string>, speech: Int16Array): Promise<string> {
  const model = await loadMoonshine(paths);
  const texts: string[] = [];
  for (const clip of splitForModel(speech)) {
    const stream = model.createStream();
    stream.acceptWaveform({ samples: levelled(clip), sampleRate: SAMPLE_RATE_HZ });
    texts.push((await model.decodeAsync(stream)).text.trim());
  }
  return texts.join(' ').trim();
}
