import type { Difference } from '../../analysis/compare-calls.ts';
import { printable } from '../../core/text.ts';
import { replay } from '../../runner/replay.ts';
import type { DialFlags } from '../../scenario/targets.ts';
import { conclude, type OutputFlags, withProgress } from '../conclude.ts';
import { type ConfigFlag, validProject } from '../load.ts';
import { colors } from '../terminal.ts';

interface ReplayFlags extends OutputFlags, ConfigFlag, DialFlags {
  run?: string;
  agent?: string;
}

const SIDES = { agent: 'the agent', callback: 'Callback', line: 'the connection' };

function describe(difference: Difference | undefined): string {
  if (!difference) return colors.green('identical');
  return `${colors.yellow('different')}, caused by ${SIDES[difference.side]}: ${printable(difference.message)}`;
}

export default async function replayCommand(callId: string, flags: ReplayFlags): Promise<number> {
  const project = validProject(flags);
  const request = { ...flags, callId };
  const finished = await withProgress(project, flags, 1, (options) => replay(request, options));
  if (finished.comparison) {
    console.log(`\nCompared with ${callId} of run ${printable(finished.originalRunId)}`);
    console.log(`  Caller's lines: ${describe(finished.comparison.lines)}`);
    console.log(`  Disturbances:   ${describe(finished.comparison.disturbances)}`);
  }
  return conclude(finished, project, { ...flags, open: flags.open && finished.results.verdict === 'fail' });
}
