import { printable } from '../../core/text.ts';
import { shownPath } from '../../files.ts';
import { badge } from '../../report/terminal.ts';
import { tally } from '../../report/wording.ts';
import { rebuildReports } from '../../runner/rebuild.ts';
import { type ConfigFlag, validProject } from '../../scenario/open-project.ts';
import { Runs } from '../../store/runs.ts';
import { Progress } from '../progress.ts';
import { colors, openInBrowser } from '../terminal.ts';

/** Exits 0 once the report is written, whatever the run's verdict. */
export default async function report(
  run: string | undefined,
  flags: ConfigFlag & { open: boolean },
): Promise<number> {
  const { runsDir, env } = validProject(flags);
  const folder = await new Runs(runsDir).find(run);
  const progress = new Progress();
  const results = await rebuildReports(folder, { env, onDownload: progress.download }).finally(() =>
    progress.stop(),
  );
  const unfinished = results.complete ? '' : ', which did not finish';
  console.log(
    `${badge(results.verdict, colors)} ${tally(results)} (run ${printable(results.run_id)}${unfinished})`,
  );
  console.log(`Report: ${shownPath(folder.file('report'))}`);
  if (flags.open) await openInBrowser(folder.file('report'));
  return 0;
}
