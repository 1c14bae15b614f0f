import { explain } from '../../core/errors.ts';
import type { Target } from '../../core/target.ts';
import { formatMilliseconds, printable } from '../../core/text.ts';
import { TRANSPORT_NAMES, type TransportName } from '../../core/transports.ts';
import { shownPath } from '../../files.ts';
import { calibrate } from '../../runner/calibrate.ts';
import { type ConfigFlag, validProject } from '../../scenario/open-project.ts';
import type { Project } from '../../scenario/project.ts';
import { type DialFlags, refuseUnusedFlags, resolveTarget } from '../../scenario/targets.ts';
import { Calibrations } from '../../store/calibrations.ts';
import { interruptSignal } from '../interrupt.ts';
import { colors } from '../terminal.ts';

interface CalibrateFlags extends ConfigFlag, DialFlags {
  agent?: string;
}

/** Only a socket target's rate matters, as an echo of Callback's own stands in for its URL. */
const ANY_SOCKET = 'ws://127.0.0.1';
const NAME_WIDTH = 15;

/** The target to measure for a transport, when none is named. */
function usualTarget(transport: TransportName, project: Project, flags: DialFlags): Target | undefined {
  const [name] =
    Object.entries(project.config.targets).find(([, target]) => target.transport === 'livekit') ?? [];
  const agent = transport === 'livekit' ? (name ?? project.env.LIVEKIT_URL) : ANY_SOCKET;
  return agent ? resolveTarget(agent, project, { ...flags, transport }) : undefined;
}

export default async function calibrateCommand(flags: CalibrateFlags): Promise<number> {
  const project = validProject(flags);
  const named = flags.agent === undefined ? undefined : resolveTarget(flags.agent, project, flags);
  if (named) refuseUnusedFlags([named], flags);
  const only = TRANSPORT_NAMES.find((name) => name === (named?.transport ?? flags.transport));
  const calibrations = new Calibrations(project.cacheDir);
  const signal = interruptSignal();
  const counts = { saved: 0, failed: 0 };
  console.log('What each transport adds to a reply or a stop, there and back:');
  for (const transport of only ? [only] : TRANSPORT_NAMES) {
    const tell = (text: string): void => console.log(`  ${transport.padEnd(NAME_WIDTH)}${text}`);
    try {
      const target = named ?? usualTarget(transport, project, flags);
      if (!target) {
        tell(colors.yellow("not measured: set LIVEKIT_URL, or give the server's URL with --agent."));
        continue;
      }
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
