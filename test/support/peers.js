import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe } from 'vitest';

export function onPath(...names) {
  const candidates = names.flatMap((name) =>
    process.env.PATH.split(delimiter).map((folder) => join(folder, name)),
  );
  return candidates.find((path) => existsSync(path));
}

/** Tests that need another program. In CI its absence is a failure; elsewhere they skip by name. */
export function describeWith(peer, found, title, body) {
  if (!found && process.env.CI) throw new Error(`${peer} is missing. CI must install it: see .ci/run.`);
  describe.skipIf(!found)(found ? title : `${title} (skipped: needs ${peer})`, body);
}

/** The same, for `missing` that names what is not there, if anything. */
export function describeUnless(missing, title, body) {
  describeWith(missing, !missing, title, body);
}

export const CHROMIUM = process.env.CHROMIUM_PATH ?? onPath('chromium', 'chromium-browser', 'google-chrome');

export async function launchChromium(...args) {
  const { chromium } = await import('playwright-core');
  const offline = [
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-quic',
    '--disable-sync',
  ];
  return chromium.launch({ executablePath: CHROMIUM, args: [...offline, ...args] });
}
