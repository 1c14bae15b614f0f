// Makes the README's screenshot and clips from the demo. Needs a build, Chromium and ffmpeg.
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { callback, makeProject, REPOSITORY, readResults } from '../test/support/cli.js';
import { launchChromium } from '../test/support/peers.js';

const CLIP = { beforeS: 2.5, lengthS: 8 };
const scratch = makeProject();

for (const [name, flags] of [
  ['before', []],
  ['after', ['--good']],
]) {
  const out = join(scratch, name);
  await callback(['demo', ...flags, '--out', out], { cwd: REPOSITORY });
  const call = readResults(out).calls.find(({ scenario }) => scenario === 'barge-in');
  const window = ['-ss', call.disturbances[0].at_s - CLIP.beforeS, '-t', CLIP.lengthS].map(String);
  const clip = join(REPOSITORY, 'docs', `${name}.mp3`);
  execFileSync('ffmpeg', [
    '-v',
    'error',
    '-y',
    ...window,
    '-i',
    join(out, call.recording),
    '-ac',
    '1',
    '-b:a',
    '48k',
    clip,
  ]);
}

const browser = await launchChromium();
const page = await browser.newPage({ viewport: { width: 1280, height: 840 } });
await page.goto(pathToFileURL(join(scratch, 'before', 'report.html')).href);
await page.screenshot({ path: join(REPOSITORY, 'docs', 'report.png') });
await browser.close();
rmSync(scratch, { recursive: true });
