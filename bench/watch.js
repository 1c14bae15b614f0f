import { readdirSync, readFileSync } from 'node:fs';
import { startCallback } from '../test/support/cli.js';

const POLL_MS = 250;
const PAGE_BYTES = 4096;

/** The resident memory of all the processes in a group. It starts no program, which would make an agent here late. */
function groupMegabytes(groupId) {
  let pages = 0;
  for (const pid of readdirSync('/proc').filter((name) => /^\d+$/.test(name))) {
    try {
      const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
      if (Number(fields[2]) === groupId) pages += Number(fields[21]);
    } catch {
      // It has just exited.
    }
  }
  return (pages * PAGE_BYTES) / 1e6;
}

/** Runs Callback, and also gives the memory of all its processes over time, and its peak. */
export async function watched(args, options) {
  const started = startCallback(args, options);
  const megabytes = [];
  const poll = setInterval(() => megabytes.push(groupMegabytes(started.child.pid)), POLL_MS);
  const finished = await started.finished.finally(() => clearInterval(poll));
  return { ...finished, megabytes, peakMegabytes: Math.max(...megabytes) };
}
