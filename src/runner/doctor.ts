import { readFile } from 'node:fs/promises';
import { resample } from '../audio/resample.ts';
import { ownWavSamples } from '../audio/wav.ts';
import { CallbackError, explain } from '../core/errors.ts';
import { DEAF_LISTENER, type Dial, type LineEnd } from '../core/line.ts';
import type { RecognizerName } from '../core/plan.ts';
import { isAgentUrl } from '../core/target.ts';
import { words } from '../core/text.ts';
import { wrongProtocolRemedy } from '../core/transports.ts';
import type { Project } from '../scenario/project.ts';
import { configuredTarget, type DialFlags, resolveTarget } from '../scenario/targets.ts';
import { KNOWN_SPEECH, LiveVad } from '../speech/live-vad.ts';
import {
  brokenModelError,
  ensureModel,
  type FetchOptions,
  fetchFiles,
  inspectModel,
} from '../speech/model-cache.ts';
import { MODEL_NAMES, MODELS, type ModelName } from '../speech/models.ts';
import { Worker } from '../speech/worker.ts';
import { Connection } from './connection.ts';

export interface Diagnosis {
  subject: string;
  state: 'ok' | 'later' | 'problem';
  detail: string;
}

export interface DoctorOptions extends FetchOptions {
  signal: AbortSignal;
  project: Project;
  download: boolean;
  agents: string[];
  flags: DialFlags;
}

type Finding = string | Omit<Diagnosis, 'subject'>;

const NOT_FETCHED = {
  state: 'later',
  detail: 'Not downloaded yet. First use fetches it, or `callback doctor --download` now.',
} as const;

function checkNode(): Finding {
  if (Number.parseInt(process.versions.node, 10) >= 26) return process.version;
  throw new CallbackError(`${process.version} is too old.`, 'Install Node 26 or later.');
}

async function checkNativeModules(): Promise<Finding> {
  try {
    await import('onnxruntime-node');
    resample(new Float32Array(160), 8000, 16_000);
    return `onnxruntime-node and sherpa-onnx-node load together on ${process.platform} ${process.arch}`;
  } catch (error) {
    const remedy =
      'Reinstall with npm on this machine, with optional dependencies allowed. Linux needs glibc.';
    throw new CallbackError(`${explain(error).split('\n')[0]}.`, remedy);
  }
}

async function checkModel(name: ModelName, options: DoctorOptions): Promise<Finding> {
  const faulty = (await inspectModel(name, options.env)).filter(({ state }) => state !== 'ok');
  if (options.download) {
    await fetchFiles(name, faulty, options);
  } else if (faulty.length > 0) {
    const broken = faulty.find(({ state }) => state === 'damaged' || !MODELS[name].source);
    if (broken) throw brokenModelError(name, broken);
    return NOT_FETCHED;
  }
  return 'SHA-256 matches';
}

async function checkVad(options: DoctorOptions): Promise<Finding> {
  const vad = new LiveVad((await ensureModel('silero', options)).live!, () => {});
  await vad.selfTest().finally(() => vad.close());
  return 'heard the known recording as speech';
}

async function checkRecognizer(name: RecognizerName, options: DoctorOptions): Promise<Finding> {
  if ((await inspectModel(name, options.env)).some(({ state }) => state === 'missing')) return NOT_FETCHED;
  const recognizer = { name, paths: await ensureModel(name, options), language: 'en' };
  const speech = ownWavSamples(await readFile(KNOWN_SPEECH.path));
  const worker = new Worker<typeof import('../speech/workers/recognizer.ts')>(
    'src/speech/workers/recognizer.js',
  );
  const text = await worker.run('transcribe', { recognizer, speech }).finally(() => worker.close());
  if (words(text).includes(KNOWN_SPEECH.word)) return `heard "${text}"`;
  throw new CallbackError(`It heard "${text}" in the known recording.`, 'Reinstall Callback.');
}

function ringOnce(dial: Dial, signal: AbortSignal): Promise<LineEnd | undefined> {
  return new Promise((resolve, reject) => {
    const line = dial('doctor', {
      ...DEAF_LISTENER,
      opened: () => resolve(line.hangUp()),
      closed: (end) => resolve(line.hangUp().then(() => end)),
    });
    signal.addEventListener('abort', () => void line.hangUp().then(() => reject(signal.reason)));
  });
}

async function checkTarget(
  agent: string,
  { project, signal: interrupt, flags }: DoctorOptions,
): Promise<Finding> {
  const { chat, url, transport } = configuredTarget(agent, project) ?? {};
  if (chat && !url && !transport)
    return { state: 'later', detail: 'It is called only in text, by `callback run --text`.' };
  const target = resolveTarget(agent, project, flags);
  const fault = new AbortController();
  const signal = AbortSignal.any([interrupt, fault.signal]);
  const onFault = (error: unknown): void => fault.abort(error);
  const connection = new Connection(target, { runId: 'doctor', env: project.env, signal, onFault });
  try {
    await connection.open();
    signal.throwIfAborted();
    const end = await ringOnce(connection.dial, signal);
    if (!end) return target.launch ? 'starts, and answers' : 'answers';
    const speaks = end.speaks ?? (await connection.guessProtocol());
    throw new CallbackError(end.detail ?? 'It hung up at once.', speaks && wrongProtocolRemedy(speaks));
  } finally {
    await connection.close();
  }
}

/** Checks what a run depends on, one thing at a time. */
export async function* diagnose(options: DoctorOptions): AsyncGenerator<Diagnosis> {
  const checks = new Map<string, () => Finding | Promise<Finding>>();
  checks.set('Node', checkNode);
  checks.set('Native modules', checkNativeModules);
  for (const name of MODEL_NAMES) checks.set(MODELS[name].title, () => checkModel(name, options));
  checks.set('Voice detection', () => checkVad(options));
  checks.set('Recognition', () => checkRecognizer('moonshine', options));
  checks.set('Second look', () => checkRecognizer('whisper', options));
  for (const agent of options.agents) {
    checks.set(`Target ${isAgentUrl(agent) ? 'URL' : agent}`, () => checkTarget(agent, options));
  }
  for (const [subject, check] of checks) {
    options.signal.throwIfAborted();
    try {
      const finding = await check();
      yield { subject, ...(typeof finding === 'string' ? { state: 'ok', detail: finding } : finding) };
    } catch (error) {
      yield { subject, state: 'problem', detail: explain(error) };
    }
  }
}
