import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { packagePath } from '../../package.ts';
import { command, shellQuoted } from '../terminal.ts';

const FILES = {
  'callback.yaml': packagePath('templates', 'callback.yaml'),
  'scenarios/example.yaml': packagePath('templates', 'example.yaml'),
  '.callback/.gitignore': packagePath('templates', 'gitignore'),
  '.callback/config.schema.json': packagePath('schemas', 'config.schema.json'),
  '.callback/scenario.schema.json': packagePath('schemas', 'scenario.schema.json'),
};

export default async function init(folder: string): Promise<number> {
  for (const [name, source] of Object.entries(FILES)) {
    const path = join(folder, name);
    // The schemas are Callback's own, so running init again brings them up to date.
    if (existsSync(path) && !name.endsWith('.schema.json')) {
      console.log(`Kept    ${path}, which was already there`);
      continue;
    }
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, await readFile(source));
    console.log(`Wrote   ${path}`);
  }
  const enter = folder === '.' ? '' : `  cd ${shellQuoted(folder)}\n`;
  console.log(`\nNext:\n${enter}  ${command} run --agent demo-good    try the example on the bundled agent`);
  console.log(`  ${command} run                      call your own, once its url is in callback.yaml`);
  return 0;
}
