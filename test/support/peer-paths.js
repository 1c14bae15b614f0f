import { homedir } from 'node:os';
import { join } from 'node:path';

/** Where the scripts in .ci install the programs that are tested against. */
export function peerPath(...parts) {
  return join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'callback-peers', ...parts);
}
