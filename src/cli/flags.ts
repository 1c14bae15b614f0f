import { InvalidArgumentError, Option } from 'commander';
import { MAX_CONCURRENCY, WIRE_RATE_HZ } from '../core/bounds.ts';
import { MARGIN_NAMES } from '../core/margins.ts';
import { PROFILE_NAMES } from '../core/profiles.ts';
import { findName, suggest } from '../core/text.ts';
import { TRANSPORT_NAMES } from '../core/transports.ts';

export function numberIn(min: number, max: number, kind: 'whole number' | 'number' = 'whole number') {
  return (text: string): number => {
    const value = text.trim() === '' ? Number.NaN : Number(text);
    if (value >= min && value <= max && (kind === 'number' || Number.isInteger(value))) return value;
    throw new InvalidArgumentError(`Give a ${kind} from ${min} to ${max}.`);
  };
}

export function nameIn(names: readonly string[]) {
  return (text: string): string => {
    const name = findName(text, names);
    if (name) return name;
    throw new InvalidArgumentError(suggest(text, names));
  };
}

function listOf<Item>(parse: (text: string) => Item) {
  return (text: string): Item[] =>
    text
      .trim()
      .split(/\s*[,;\s]\s*/)
      .map(parse);
}

export const levelList = listOf(numberIn(1, MAX_CONCURRENCY));
export const marginList = listOf(nameIn(MARGIN_NAMES));

export function shardIn(text: string): { index: number; count: number } {
  const [index = 0, count = 0] = /^\s*(\d{1,6})\s*\/\s*(\d{1,6})\s*$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= count) return { index, count };
  throw new InvalidArgumentError('Give the shard, counted from 1, and the number of shards, such as 1/4.');
}

export const seed = () =>
  new Option('--seed <n>', 'seed of every random choice')
    .argParser(numberIn(-(2 ** 53) + 1, 2 ** 53 - 1))
    .default(0);
export const concurrency = () =>
  new Option('--concurrency <n>', "calls at once (default: the target's or the config's, else 4)").argParser(
    numberIn(1, MAX_CONCURRENCY),
  );
export const grep = () =>
  new Option('--grep <pattern>', 'use only scenarios whose id matches this regular expression');
export const config = () =>
  new Option('-c, --config <file>', 'callback.yaml to use (default: the nearest one)');
export const agent = () => new Option('-a, --agent <name|url>', "a target's name, or the agent's URL");
export const transport = () =>
  new Option(
    '-t, --transport <name>',
    `how to call a URL, or a target that does not say: ${TRANSPORT_NAMES.join(', ')}`,
  ).argParser(nameIn(TRANSPORT_NAMES));
export const agentName = () =>
  new Option('--agent-name <name>', 'the LiveKit worker to dispatch (default: automatic)');
export const out = () => new Option('--out <dir>', 'write the run to this folder');
export const noOpen = () => new Option('--no-open', 'do not open the report in a browser');
export const profile = () =>
  new Option('--profile <name>', `limits that scenarios do not set: ${PROFILE_NAMES.join(', ')}`).argParser(
    nameIn(PROFILE_NAMES),
  );
export const agentChannel = () =>
  new Option('--agent-channel <side>', 'the channel that holds the agent: left or right')
    .argParser(nameIn(['left', 'right']))
    .default('right');
export const language = () => new Option('--language <code>', 'the language of the call').default('en');
export const sampleRate = () =>
  new Option(
    '--sample-rate <hz>',
    "the rate of a websocket or pipecat agent (default: the target's, else 16000)",
  ).argParser(numberIn(WIRE_RATE_HZ.min, WIRE_RATE_HZ.max));
export const local = () =>
  new Option('--local', 'ask Ollama on this machine, in place of any other language model');
export const dryRun = () => new Option('--dry-run', 'show the scenarios, and write nothing');
