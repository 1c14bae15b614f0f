import { type Command, Option } from 'commander';
import {
  HUNT_CALLS,
  HUNT_MINUTES,
  HUNT_REPEATS,
  MAX_CONCURRENCY,
  MAX_ROUNDS,
  MAX_TRIALS,
} from '../core/bounds.ts';
import { MARGIN_NAMES } from '../core/margins.ts';
import {
  agent,
  agentName,
  concurrency,
  config,
  grep,
  levelList,
  local,
  marginList,
  noOpen,
  numberIn,
  out,
  profile,
  sampleRate,
  seed,
  shardIn,
  transport,
} from './flags.ts';
import { lazy } from './lazy.ts';

function addRunCommands(program: Command): void {
  program
    .command('demo')
    .description('call the bundled buggy agent, and open the report')
    .option('--good', 'call the healthy agent instead')
    .addOption(out())
    .addOption(noOpen())
    .action(lazy(() => import('./commands/demo.ts')));

  const run = program
    .command('run')
    .description('run scenarios against an agent')
    .argument('[paths...]', 'scenario files or folders (default: scenarios/, else the built-in suite)')
    .addOption(agent())
    .addOption(transport())
    .addOption(agentName())
    .option('--builtin', 'run the built-in suite, even in a project with scenarios')
    .addOption(seed())
    .option('-n, --trials <n>', "calls per scenario (default: the scenario's)", numberIn(1, MAX_TRIALS))
    .addOption(concurrency())
    .addOption(profile())
    .option('-b, --baseline <name>', 'also fail on a regression from this baseline')
    .addOption(grep())
    .option('--shard <i/n>', 'place only part i of n of the calls, for `callback merge`', shardIn)
    .option('--text', "type the calls to the target's chat, or to the URL of a chat endpoint")
    .option('--prompt <file>', "type them to the project's model, under this prompt")
    .addOption(new Option('--record', "improvise personas' lines anew, and record them").conflicts('replay'))
    .option('--replay', 'say only recorded lines, and ask the judge only about criteria that gate')
    .addOption(local())
    .addOption(sampleRate())
    .addOption(config())
    .addOption(out())
    .addOption(noOpen())
    .action(lazy(() => import('./commands/run.ts')));
  // callback-voice's flag. Nothing here asks.
  run.addOption(new Option('-y, --yes').hideHelp());

  program
    .command('replay')
    .description('place a saved call again, and say whether the caller did the same')
    .argument('<call-id>', 'such as barge-in--t1')
    .option('--run <run>', "the run's id or folder (default: the latest run with that call)")
    .addOption(agent())
    .addOption(transport())
    .addOption(agentName())
    .addOption(sampleRate())
    .addOption(config())
    .addOption(out())
    .addOption(noOpen())
    .action(lazy(() => import('./commands/replay.ts')));
}

function addScaleCommands(program: Command): void {
  program
    .command('load')
    .description('place more and more calls at once, and find the level at which the agent breaks its limits')
    .argument('[paths...]', 'scenario files or folders (default: a short built-in conversation)')
    .addOption(agent())
    .addOption(transport())
    .addOption(agentName())
    .option(
      '--max <n>',
      "try 1, 2, 4 and so on up to this (default: the target's limit, else 16)",
      numberIn(1, MAX_CONCURRENCY),
    )
    .option('--levels <list>', 'try just these numbers of calls at once, such as 10,20,30', levelList)
    .option('--rounds <n>', 'calls on each line at a level, one after another', numberIn(1, MAX_ROUNDS), 1)
    .option('--keep-going', 'go on past the level at which it breaks')
    .addOption(seed())
    .addOption(profile())
    .addOption(grep())
    .addOption(sampleRate())
    .addOption(config())
    .addOption(out())
    .addOption(noOpen())
    .action(lazy(() => import('./commands/load.ts')));

  program
    .command('merge')
    .description('make one run, with one verdict, of the shards that `run --shard` wrote')
    .argument('<shards...>', "the shards' folders, or a folder that holds them")
    .addOption(config())
    .addOption(out())
    .addOption(noOpen())
    .action(lazy(() => import('./commands/merge.ts')));
}

function addHuntCommand(program: Command): void {
  program
    .command('hunt')
    .description('search for the moment that breaks an agent, and shrink each failure to a scenario file')
    .argument('[paths...]', 'one scenario that passes (default: a built-in conversation)')
    .addOption(agent())
    .addOption(transport())
    .addOption(agentName())
    .option(
      '--max-calls <n>',
      `the most calls to place, shrinking included (default: ${HUNT_CALLS.usual})`,
      numberIn(HUNT_CALLS.min, HUNT_CALLS.max),
    )
    .option(
      '--max-minutes <n>',
      `the most time to take (default: ${HUNT_MINUTES.usual})`,
      numberIn(HUNT_MINUTES.min, HUNT_MINUTES.max, 'number'),
    )
    .option('--check <name>', 'hunt only failures of this check, such as dead_air')
    .option(
      '--margins [names]',
      `measure margins in place of a search: all, or some of ${MARGIN_NAMES.join(', ')}`,
      marginList,
    )
    .option('--resume [run]', 'go on with a hunt, by its id or folder (default: the latest)')
    // With a default, a hunt that is resumed would lose its own.
    .addOption(seed().default(undefined))
    .option(
      '-n, --trials <n>',
      `calls in which each bug is repeated (default: ${HUNT_REPEATS})`,
      numberIn(1, MAX_TRIALS),
    )
    .addOption(concurrency())
    .addOption(profile())
    .option('-b, --baseline <name>', 'also fail on a margin that has shrunk since this baseline')
    .addOption(grep())
    .addOption(sampleRate())
    .addOption(config())
    .addOption(out())
    .addOption(noOpen())
    // So that a line copied from `run` works, or says why not.
    .addOption(new Option('--builtin').hideHelp())
    .addOption(new Option('--shard <i/n>').hideHelp())
    .action(lazy(() => import('./commands/hunt.ts')));
}

export function addCallingCommands(program: Command): void {
  addRunCommands(program);
  addHuntCommand(program);
  addScaleCommands(program);
}
