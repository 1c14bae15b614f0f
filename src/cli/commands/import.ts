import { open, stat } from 'node:fs/promises';
import audioType from 'audio-type';
import { CallbackError } from '../../core/errors.ts';
import { plural } from '../../core/text.ts';
import { type AuthoringOptions, importTests } from '../../library/authoring.ts';
import { type ImportOptions, importCall } from '../../library/recordings.ts';
import { showAuthored } from '../authored.ts';
import { withProgress } from '../conclude.ts';
import { colors, command, shellQuoted } from '../terminal.ts';

const AUDIO_NAME = /\.(wav|mp3|ogg|oga|opus|flac|m4a|aac|webm)$/i;
/** UTF-16 text begins as an MP3 frame does. */
const TEXT_NAME = /\.(csv|tsv|txt|md|xml|jsonl?|ya?ml)$/i;

/** A recording's kind is told from its bytes, whatever its name. A folder can hold only recordings. */
async function isRecording(path: string): Promise<boolean> {
  if (!(await stat(path)).isFile() || AUDIO_NAME.test(path)) return true;
  await using file = await open(path);
  const { buffer } = await file.read();
  return !TEXT_NAME.test(path) && audioType(buffer) !== undefined;
}

async function importRecording(paths: string[], flags: ImportOptions): Promise<number> {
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

export default async function importCommand(
  paths: string[],
  flags: ImportOptions & AuthoringOptions,
): Promise<number> {
  if (await isRecording(paths[0]!)) {
    if (flags.dryRun)
      throw new CallbackError(
        '--dry-run is for files of test scripts, and not for a recording or a folder.',
        'Name the files.',
      );
    return importRecording(paths, flags);
  }
  const codes: number[] = [];
  for (const path of paths)
    codes.push(showAuthored(await withProgress((watch) => importTests(path, { ...flags, ...watch })), flags));
  return Math.max(...codes);
}
