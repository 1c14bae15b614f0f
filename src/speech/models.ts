import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';
import type { Env } from '../core/secrets.ts';
import { packagePath } from '../package.ts';

export interface ModelFile {
  path: string;
  bytes: number;
  sha256: string;
}

export interface Model {
  title: string;
  licence: string;
  /** Where it is downloaded from. A model without a source ships in the package. */
  source?: { repository: string; revision: string };
  files: Record<string, ModelFile>;
}

export type ModelName = 'silero' | 'kokoro-voices' | 'kokoro' | 'moonshine' | 'whisper' | 'piper';

export const MODELS: Record<ModelName, Model> = JSON.parse(
  readFileSync(packagePath('models', 'manifest.json'), 'utf8'),
);
export const MODEL_NAMES = Object.keys(MODELS) as ModelName[];

/** One cache for every project on the machine. */
function modelDir(env: Env): string {
  if (env.CALLBACK_MODEL_DIR) return resolve(env.CALLBACK_MODEL_DIR);
  return join(envPaths('callback-runner', { suffix: '' }).cache, 'models');
}

/** The path of each of a model's files, by its role. */
export function modelPaths(name: ModelName, env: Env): Record<string, string> {
  const { source, files } = MODELS[name];
  const folder = source
    ? join(modelDir(env), `${name}-${source.revision.slice(0, 8)}`)
    : packagePath('models', name);
  return Object.fromEntries(Object.entries(files).map(([role, file]) => [role, join(folder, file.path)]));
}
