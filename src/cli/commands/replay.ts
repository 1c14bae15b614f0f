import type { Difference } from '../../analysis/compare-calls.ts';
import { printable } from '../../core/text.ts';
import type { CallOptions } from '../../library/choose-work.ts';
import { replay } from '../../library/run.ts';
import { conclude, type OutputFlags, withProgress } from '../conclude.ts';
import { colors } from '../terminal.ts';

type ReplayFlags = OutputFlags & CallOptions & { run?: string };

const SIDES = { agent: 'the agent', callback: 'Callback', line: 'the connection' };

function describe(difference: Difference | undefined): string {
  if (!difference) return colors.green('identical');
  return `${colors.yellow('different')}, caused by ${SIDES[difference.side]}: ${printable(difference.message)}`;
}

export default async function replayCommand(callId: string, flags: ReplayFlags): Promise<number> {
  const finished = await withProgress((watch) => replay(callId, { ...flags, ...watch }));
  if (finished.comparison) {
    console.log(`\nCompared with ${callId} of run ${printable(finished.original_run_id)}`);
    console.log(`  Caller's lines: ${describe(finished.comparison.lines)}`);
    console.log(`  Disturbances:   ${describe(finished.comparison.disturbances)}`);
  }
  return conclude(finished, { ...flags, open: flags.open && finished.verdict === 'fail' });
}
