import { explain } from '../../core/errors.ts';
import type { Target } from '../../core/target.ts';
import { formatMilliseconds, printable } from '../../core/text.ts';
import { TRANSPORT_NAMES, type TransportName } from '../../core/transports.ts';
import { calibrate } from '../../runner/calibrate.ts';
import type { Project } from '../../scenario/project.ts';
import { type DialFlags, refuseUnusedFlags, resolveTarget } from '../../scenario/targets.ts';
import { Calibrations } from '../../store/calibrations.ts';
import { interruptSignal } from '../interrupt.ts';
import { type ConfigFlag, validProject } from '../load.ts';
import { colors, shownPath } from '../terminal.ts';

interface CalibrateFlags extends ConfigFlag, DialFlags {
  agent?: string;
}

/** Only a socket target's rate matters, as an echo of Callback's own stands in for its URL. */
const ANY_SOCKET = 'ws://127.0.0.1';
const NAME_WIDTH = 15;

function agentFor(transport: TransportName, { config, env }: Project): string | undefined {
  if (transport !== 'livekit') return ANY_SOCKET;
  const [name] = Object.entries(config.targets).find(([, target]) => target.transport === 'livekit') ?? [];
  return name ?? (env.LIVEKIT_URL || undefined);
}

function targetsFor(project: Project, flags: CalibrateFlags): Map<TransportName, Target | undefined> {
  if (flags.agent !== undefined) {
    const target = resolveTarget(flags.agent, project, flags);
    refuseUnusedFlags([target], flags);
    return new Map([[target.transport, target]]);
  }
  const entries = (flags.transport ? [flags.transport] : TRANSPORT_NAMES).map((transport) => {
    const agent = agentFor(transport, project);
    return [transport, agent ? resolveTarget(agent, project, { ...flags, transport }) : undefined] as const;
  });
  return new Map(entries);
}

export default async function calibrateCommand(flags: CalibrateFlags): Promise<number> {
  const project = validProject(flags);
  const targets = targetsFor(project, flags);
  const calibrations = new Calibrations(project.cacheDir);
  const signal = interruptSignal();
  const counts = { saved: 0, failed: 0 };
  console.log('What each transport adds to a reply or a stop, there and back:');
  for (const [transport, target] of targets) {
    const tell = (text: string): void => console.log(`  ${transport.padEnd(NAME_WIDTH)}${text}`);
    if (!target) {
      tell(colors.yellow("not measured: set LIVEKIT_URL, or give the server's URL with --agent."));
      continue;
    }
    try {
      const calibration = await calibrate(target, project.env, signal);
      await calibrations.save(target, calibration);
      const [usual, lowest, highest] = [calibration.delay_s, calibration.lowest_s, calibration.highest_s].map(
        formatMilliseconds,
      );
      tell(`${usual} ${colors.dim(`(${lowest} to ${highest})`)}`);
      counts.saved++;
    } catch (error) {
      signal.throwIfAborted();
      tell(colors.red(printable(explain(error))));
      counts.failed++;
    }
  }
  if (counts.saved > 0)
    console.log(`Saved in ${shownPath(calibrations.path)}. Results state it, and never subtract it.`);
  return counts.saved > 0 && counts.failed === 0 ? 0 : 2;
}
