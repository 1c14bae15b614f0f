import { plural } from '../../core/text.ts';
import { type ImportOptions, importCall } from '../../library/recordings.ts';
import { withProgress } from '../conclude.ts';
import { colors, command, shellQuoted } from '../terminal.ts';

export default async function importCommand(paths: string[], flags: ImportOptions): Promise<number> {
  const { file, clipFolder, lineCount, eventCount, leftOutS } = await withProgress((watch) =>
    importCall(paths, { ...flags, ...watch }),
  );
  console.log(
    `${colors.green('Wrote')} ${file}: ${plural(lineCount, 'line')}, ${plural(eventCount, 'overlap')}`,
  );
  if (leftOutS.length > 0) {
    const times = leftOutS.map((atS) => atS.toFixed(1)).join(', ');
    console.log(`Left out the caller's sounds at ${times} s, which had no words or fell on no reply.`);
  }
  console.log(
    clipFolder
      ? `${clipFolder} holds the caller's own voice. Commit it only if you may keep that.`
      : 'Its words come from recognition, so read them through.',
  );
  console.log(`Next: ${command} run ${shellQuoted(file)}${flags.agent ? '' : ' --agent <name|url>'}`);
  return 0;
}
