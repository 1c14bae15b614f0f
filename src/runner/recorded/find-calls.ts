import { existsSync } from 'node:fs';
import { basename, dirname, join, parse, resolve } from 'node:path';
import type { Side } from '../../core/sides.ts';
import { findFiles, idFromName } from '../../scenario/find-files.ts';
import { decodeFile } from '../../store/audio-file.ts';
import { RUN_FILES } from '../../store/run-folder.ts';
import type { CallSource } from '../../store/two-sides.ts';

/** The last few cannot be read, but a folder must not seem to have passed without them. */
const AUDIO_NAME = /\.(wav|wave|mp3|ogg|oga|opus|flac|m4a|aac|webm|mka|aiff?|wma|amr)$/i;
const SIDE_WORDS: Record<Side, RegExp> = {
  caller: /(?<!\p{L})(caller|user|customer|client|human)(?!\p{L})/iu,
  agent: /(?<!\p{L})(agent|assistant|bot)(?!\p{L})/iu,
};

export type Channel = 'left' | 'right';

export interface FoundCall {
  /** Its scenario's id. */
  id: string;
  /** Its file, or its agent's. */
  path: string;
  source: CallSource;
}

type Unnamed = Omit<FoundCall, 'id'> & { name: string };

export function isRunFolder(path: string): boolean {
  return existsSync(join(path, RUN_FILES.results)) && existsSync(join(path, RUN_FILES.calls));
}

/** The side that a file's name says that it holds, and the rest of that name. */
function sideNamedIn(path: string): { side: Side; rest: string } | undefined {
  const { name } = parse(path);
  const [side, other] = (['caller', 'agent'] as const).filter((one) => SIDE_WORDS[one].test(name));
  if (!side || other) return undefined;
  return { side, rest: name.replace(SIDE_WORDS[side], '').replace(/^[\W_]+|[\W_]+$/g, '') };
}

function pair(caller: string, agent: string, isGuessed: boolean): Unnamed {
  const name =
    (isGuessed ? parse(agent).name : sideNamedIn(agent)?.rest) || basename(dirname(resolve(agent)));
  return { name, path: agent, source: { caller, agent, isGuessed } };
}

async function isMono(path: string): Promise<boolean> {
  try {
    for await (const { channelData } of decodeFile(path)) return channelData.length === 1;
  } catch {
    // It gets its message when it is read as a call of its own.
  }
  return false;
}

/** Two mono files are the left and the right channel, unless their names say which side is which. */
function pairOf(first: string, second: string, agentChannel: Channel): Unnamed {
  const [one, other] = [sideNamedIn(first)?.side, sideNamedIn(second)?.side];
  const isNamed = one !== other;
  const isAgentFirst = isNamed ? one === 'agent' || other === 'caller' : agentChannel === 'left';
  const isGuessed = !(isNamed && one && other);
  return isAgentFirst ? pair(second, first, isGuessed) : pair(first, second, isGuessed);
}

/** Files in one folder whose names differ only in the side, as "0412-user.ogg" and "0412-agent.ogg" do, are one call. */
function pairedByName(files: readonly string[], agentChannel: Channel): Unnamed[] {
  const groups = Map.groupBy(files, (path) => {
    const named = sideNamedIn(path);
    return named ? JSON.stringify([dirname(path), named.rest.toLowerCase()]) : path;
  });
  return [...groups.values()].flatMap((group) => {
    const isPair = group.length === 2 && sideNamedIn(group[0]!)!.side !== sideNamedIn(group[1]!)!.side;
    if (isPair) return pairOf(group[0]!, group[1]!, agentChannel);
    return group.map((path) => ({ name: parse(path).name, path, source: { stereo: path, agentChannel } }));
  });
}

/** Ids name folders, so where names meet, the folder's is added, and then a number. */
function withIds(calls: readonly Unnamed[]): FoundCall[] {
  const counts = new Map<string, number>();
  for (const { name } of calls) counts.set(name, (counts.get(name) ?? 0) + 1);
  const taken = new Set<string>();
  return calls.map(({ name, ...call }) => {
    const folder = counts.get(name)! > 1 ? `${basename(dirname(resolve(call.path)))}-` : '';
    const stem = idFromName(folder + name);
    let id = stem;
    for (let number = 2; taken.has(id.toLowerCase()); number++) id = `${stem}-${number}`;
    taken.add(id.toLowerCase());
    return { id, ...call };
  });
}

export async function findCalls(paths: readonly string[], agentChannel: Channel): Promise<FoundCall[]> {
  const files = findFiles(paths, {
    matches: (name) => AUDIO_NAME.test(name),
    skips: isRunFolder,
    noun: 'WAV, MP3, Ogg or FLAC file',
    remedy: 'Check the path.',
  });
  const areTwoFiles = files.length === 2 && files.every((file) => paths.includes(file));
  const isPair = areTwoFiles && (await isMono(files[0]!)) && (await isMono(files[1]!));
  return withIds(isPair ? [pairOf(files[0]!, files[1]!, agentChannel)] : pairedByName(files, agentChannel));
}
