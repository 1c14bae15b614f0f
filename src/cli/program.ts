import { Command } from 'commander';
import { BUGGY_SET, BUGS } from '../../agents/restaurant/bugs.ts';
import { GENERATED } from '../core/bounds.ts';
import { TRANSPORT_NAMES } from '../core/transports.ts';
import { VERSION } from '../package.ts';
import { addCallingCommands } from './calling-commands.ts';
import {
  agent,
  agentChannel,
  agentName,
  config,
  dryRun,
  language,
  local,
  nameIn,
  noOpen,
  numberIn,
  out,
  profile,
  sampleRate,
  seed,
  transport,
} from './flags.ts';
import { lazy } from './lazy.ts';

function addRecordingCommands(program: Command): void {
  program
    .command('analyze')
    .alias('analyse')
    .description("judge recorded calls, or judge a run again under today's limits")
    .argument(
      '<paths...>',
      'two-channel WAV, MP3, Ogg or FLAC files, folders of them, two mono files, or a run',
    )
    .addOption(agentChannel())
    .option('--no-words', 'skip recognition, which is most of the time')
    .option('--no-audio', 'leave the audio out of the report, until `callback report` adds it')
    .addOption(language())
    .addOption(profile())
    .option('--expect <file>', 'take limits, facts, phrases and criteria from the "expect" of this YAML file')
    .addOption(local())
    .addOption(config())
    .addOption(out())
    .addOption(noOpen())
    .action(lazy(() => import('./commands/analyze.ts')));

  program
    .command('import')
    .description('write scenarios from test scripts, or from a recording')
    .argument(
      '<files...>',
      "other tools' tests, sheets or free text; or a two-channel recording, or two mono files",
    )
    .addOption(dryRun())
    .addOption(local())
    .option('--text', "of a recording, keep only the caller's words, and not their voice")
    .addOption(agentChannel())
    .addOption(language())
    .option('-a, --agent <name|url>', 'the agent for the scenario to name')
    .option('--out <path>', 'the folder to write to, or for a recording its .yaml file (default: scenarios/)')
    .addOption(config())
    .action(lazy(() => import('./commands/import.ts')));

  program
    .command('generate')
    .description('have a model write scenarios from a description of the agent')
    .argument('[description]', 'its services, hours, policies and what it cannot do: as text, or a file')
    .option('-n, --count <n>', 'how many', numberIn(1, GENERATED.max), GENERATED.usual)
    .option('--like <file>', 'make variations of this scenario')
    .addOption(language())
    .addOption(seed())
    .addOption(dryRun())
    .addOption(local())
    .option('-a, --agent <name|url>', 'the agent for the scenarios to name')
    .option('--out <dir>', 'the folder to write to (default: scenarios/)')
    .addOption(config())
    .action(lazy(() => import('./commands/generate.ts')));
}

function addProjectCommands(program: Command): void {
  program
    .command('report')
    .description("write a run's report again, with any words and audio that were left for later, and open it")
    .argument('[run]', "the run's id or folder (default: the latest)")
    .addOption(config())
    .addOption(noOpen())
    .action(lazy(() => import('./commands/report.ts')));

  program
    .command('baseline')
    .description('keep a run to compare later ones with')
    .command('save')
    .description("save a run's measurements as a baseline, for `run --baseline`")
    .argument('<name>', 'such as main')
    .option('--run <run>', "the run's id or folder (default: the latest)")
    .addOption(config())
    .action(lazy(() => import('./commands/baseline-save.ts')));

  program
    .command('init')
    .description('write callback.yaml and an example scenario')
    .argument('[dir]', 'the project folder', '.')
    .action(lazy(() => import('./commands/init.ts')));

  program
    .command('validate')
    .description('check callback.yaml and scenarios, with no agent, key or model')
    .argument('[paths...]', 'scenario files or folders (default: scenarios/)')
    .addOption(config())
    .action(lazy(() => import('./commands/validate.ts')));

  program
    .command('doctor')
    .description('check Node, native modules, models and targets')
    .option('--download', 'fetch every model that is missing or damaged, and dial no target')
    .addOption(agent())
    .addOption(transport())
    .addOption(agentName())
    .addOption(config())
    .action(lazy(() => import('./commands/doctor.ts')));

  program
    .command('calibrate')
    .description('measure the delay that each transport adds on this machine, without calling an agent')
    .option('-a, --agent <name|url>', "measure this target's transport, or this LiveKit server")
    .option(
      '-t, --transport <name>',
      `measure only one: ${TRANSPORT_NAMES.join(', ')}`,
      nameIn(TRANSPORT_NAMES),
    )
    .addOption(sampleRate())
    .addOption(config())
    .action(lazy(() => import('./commands/calibrate.ts')));
}

function addAgentCommands(program: Command): void {
  const bugList = Object.entries(BUGS).map(([name, effect]) => `  ${name.padEnd(28)}${effect}`);
  program
    .command('agent')
    .description('the bundled reference agent')
    .command('serve')
    .description('serve the restaurant agent on every transport, with a page to talk to it from')
    .option('--buggy', `turn on ${BUGGY_SET.join(', ')}`)
    .option('--bug <name>', 'turn on one bug (repeatable)', (name, earlier: string[] = []) => [
      ...earlier,
      name,
    ])
    .option('--language <code>', 'en, or es for a short Spanish dialogue', nameIn(['en', 'es']), 'en')
    .option('--port <n>', 'port to listen on; 0 takes a free one', numberIn(0, 65_535), 8765)
    .option('--host <address>', 'address to listen on', '127.0.0.1')
    .option('--add-latency <seconds>', 'wait this much more before each reply', numberIn(0, 60, 'number'), 0)
    .option('--livekit-url <url>', 'also answer in the rooms of this LiveKit server')
    .option('--room-prefix <text>', 'join only rooms whose name starts with this', 'callback')
    .option('--agent-name <name>', 'take LiveKit dispatches for this name (default: automatic ones)')
    .addHelpText('after', `\nBugs:\n${bugList.join('\n')}`)
    .action(lazy(() => import('./commands/agent-serve.ts')));
}

export function createProgram(): Command {
  const program = new Command('callback')
    .description('Chaos tests for voice agents. Exits 0 for a pass, 1 for a failure, 2 if it could not run.')
    .version(VERSION)
    .exitOverride();
  addCallingCommands(program);
  addRecordingCommands(program);
  addProjectCommands(program);
  addAgentCommands(program);
  return program;
}
