import { createHash, randomUUID } from 'node:crypto';
import { createReadStream, createWriteStream, existsSync } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { CallbackError } from '../core/errors.ts';
import { type Env, redactUrl } from '../core/secrets.ts';
import { MODELS, type ModelFile, type ModelName, modelPaths } from './models.ts';

const DEFAULT_HUB = 'https://huggingface.co';
const IDLE_TIMEOUT_MS = 60_000;

export interface DownloadProgress {
  title: string;
  doneBytes: number;
  totalBytes: number;
}

export interface FetchOptions {
  env: Env;
  signal?: AbortSignal;
  onDownload?(progress: DownloadProgress): void;
}

export interface FileState {
  path: string;
  file: ModelFile;
  state: 'ok' | 'missing' | 'damaged';
}

async function sha256Of(path: string): Promise<string> {
  const hash = createHash('sha256');
  await pipeline(createReadStream(path, { highWaterMark: 1 << 20 }), hash);
  return hash.digest('hex');
}

/** Native runtimes can take a damaged file silently and hear nothing, so every file is hashed before use. */
export function inspectModel(name: ModelName, env: Env): Promise<FileState[]> {
  const paths = modelPaths(name, env);
  const states = Object.entries(MODELS[name].files).map(async ([role, file]): Promise<FileState> => {
    const path = paths[role]!;
    if (!existsSync(path)) return { path, file, state: 'missing' };
    return { path, file, state: (await sha256Of(path)) === file.sha256 ? 'ok' : 'damaged' };
  });
  return Promise.all(states);
}

export function brokenModelError(name: ModelName, { path, state }: FileState): CallbackError {
  const problem = state === 'missing' ? 'is missing' : 'is damaged: its SHA-256 is not the pinned one';
  const remedy = MODELS[name].source
    ? 'Run `callback doctor --download` to fetch it again.'
    : 'Reinstall Callback.';
  return new CallbackError(`The model file ${path} ${problem}.`, remedy);
}

async function download(
  url: string,
  { path, file }: FileState,
  onBytes: (count: number) => void,
  stop?: AbortSignal,
) {
  const partPath = `${path}.${randomUUID()}.part`;
  const idle = new AbortController();
  const watchdog = setTimeout(() => idle.abort(new Error('the server stopped sending')), IDLE_TIMEOUT_MS);
  const signal = AbortSignal.any(stop ? [stop, idle.signal] : [idle.signal]);
  const hash = createHash('sha256');
  async function* body(): AsyncGenerator<Uint8Array> {
    try {
      const response = await fetch(url, { signal });
      if (!response.ok || !response.body) throw new Error(`HTTP ${response.status}`);
      let received = 0;
      for await (const chunk of response.body as unknown as AsyncIterable<Uint8Array>) {
        received += chunk.length;
        if (received > file.bytes) throw new Error('it is larger than the pinned file');
        watchdog.refresh();
        hash.update(chunk);
        onBytes(chunk.length);
        yield chunk;
      }
      if (hash.digest('hex') !== file.sha256) throw new Error('its SHA-256 is not the pinned one');
    } catch (error) {
      stop?.throwIfAborted();
      const { message, cause } = error as Error & { cause?: Error };
      throw new CallbackError(
        `Could not download ${file.path} from ${redactUrl(new URL(url).origin)}: ${cause?.message ?? message}.`,
        'Check the network, set HF_ENDPOINT to a mirror, or point CALLBACK_MODEL_DIR at a filled cache.',
      );
    }
  }
  try {
    await mkdir(dirname(path), { recursive: true });
    await pipeline(body, createWriteStream(partPath));
    await rename(partPath, path);
  } catch (error) {
    if (error instanceof CallbackError || stop?.aborted) throw error;
    const cause = `Could not save ${path}: ${(error as Error).message}.`;
    throw new CallbackError(cause, 'Free some space, or move the model cache with CALLBACK_MODEL_DIR.');
  } finally {
    clearTimeout(watchdog);
    if (existsSync(partPath)) await rm(partPath);
  }
}

/** Downloads the given files of a model from its pinned revision. */
export async function fetchFiles(name: ModelName, wanted: FileState[], options: FetchOptions): Promise<void> {
  const { title, source } = MODELS[name];
  const totalBytes = wanted.reduce((sum, { file }) => sum + file.bytes, 0);
  const hub = (options.env.HF_ENDPOINT || DEFAULT_HUB).replace(/\/+$/, '');
  let doneBytes = 0;
  const onBytes = (count: number): void => {
    doneBytes += count;
    options.onDownload?.({ title, doneBytes, totalBytes });
  };
  for (const state of wanted) {
    if (!source) throw brokenModelError(name, state);
    const url = `${hub}/${source.repository}/resolve/${source.revision}/${state.file.path}`;
    await download(url, state, onBytes, options.signal);
  }
}

/** The paths of a model's verified files, after downloading the ones that are missing. */
export async function ensureModel(name: ModelName, options: FetchOptions): Promise<Record<string, string>> {
  const states = await inspectModel(name, options.env);
  const damaged = states.find(({ state }) => state === 'damaged');
  if (damaged) throw brokenModelError(name, damaged);
  const missing = states.filter(({ state }) => state === 'missing');
  await fetchFiles(name, missing, options);
  return modelPaths(name, options.env);
}
