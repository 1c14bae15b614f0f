import { createHash } from 'node:crypto';
import { dirname, join } from 'node:path';
import { toBytes } from '../audio/pcm.ts';
import { encodeWav } from '../audio/wav.ts';
import { type Env, isRedacted, scrubber, secretsInUrl } from '../core/secrets.ts';
import { printable } from '../core/text.ts';
import { writeAtomically } from '../files.ts';
import { fileNamesIn } from '../scenario/audio-files.ts';
import type { Scenario } from '../scenario/resolve-scenario.ts';
import { asYaml } from '../scenario/write-yaml.ts';
import { RUN_FILES, type RunFolder } from '../store/run-folder.ts';
import type { Author } from './author.ts';
import { type Bug, recipeOf } from './bug.ts';
import type { Turn } from './turn-map.ts';

/** The file asks for enough trials to miss the bug this seldom, up to a number. */
const MISS_CHANCE = 0.01;
const MOST_TRIALS = 10;

type Data = Record<PropertyKey, unknown>;

export interface Origin {
  author: Author;
  turns: readonly Turn[];
  /** The target's label, unless it is the user's own transport. */
  agent?: string;
  env: Env;
}

export function foundPath({ id }: Bug): string {
  return `${RUN_FILES.found}/${id}.yaml`;
}

function trialsFor({ trials, failures }: Bug): number {
  const passChance = 1 - failures.length / (trials.length + 1);
  return Math.min(MOST_TRIALS, Math.ceil(Math.log(MISS_CHANCE) / Math.log(passChance)));
}

function withoutBlanks(data: Data): Data {
  const entries = Object.entries(data).map(([key, value]) => [
    key,
    key === 'expect' || key === 'chaos' ? withoutBlanks(value as Data) : value,
  ]);
  return Object.fromEntries(
    entries.filter(([, value]) => typeof value === 'string' || Object.keys(value!).length > 0),
  );
}

/** Copies the WAV files that a scenario plays, and points its data at the copies. */
async function withOwnAudio({ written, audio }: Scenario, folder: string): Promise<Data> {
  const data = structuredClone(written);
  for (const [name, path] of fileNamesIn(data, [])) {
    const samples = audio.get(name)!;
    const copy = `audio/${createHash('sha256').update(toBytes(samples)).digest('hex').slice(0, 12)}.wav`;
    await writeAtomically(join(folder, copy), encodeWav(samples));
    const holder = path.slice(0, -1).reduce<Data>((inner, step) => inner[step] as Data, data);
    holder[path.at(-1)!] = copy;
  }
  return data;
}

/** Those that are typed into the webhook's URL. A variable or a placeholder is none. */
function secretsOf({ expect: { state } }: Scenario): string[] {
  const url = state?.webhook?.replace(/\$?\{\w+\}/g, '1') ?? '';
  return URL.canParse(url, 'http://agent') ? secretsInUrl(new URL(url, 'http://agent').href) : [];
}

export async function writeFound(
  bug: Bug,
  run: RunFolder,
  { author, turns, agent, env }: Origin,
): Promise<void> {
  const { id, check, test, trials, failures } = bug;
  const path = join(run.path, foundPath(bug));
  const scenario = author.scenarioOf(id, test);
  const data = {
    id,
    agent: agent === undefined || isRedacted(agent) ? undefined : agent,
    trials: String(trialsFor(bug)),
    ...withoutBlanks(await withOwnAudio(scenario, dirname(path))),
  };
  const comment = [
    `Found by callback hunt. It failed ${check} in ${failures.length} of ${trials.length} calls.`,
    `It takes: ${recipeOf(bug, turns)}.`,
  ];
  const text = `${comment.map((line) => `# ${printable(line)}\n`).join('')}${asYaml(data)}`;
  await writeAtomically(path, scrubber(env, secretsOf(scenario))(text));
}
