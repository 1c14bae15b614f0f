import { constants, setPriority } from 'node:os';

// Ctrl-C reaches the whole process group. The parent still needs its workers to keep finished calls.
process.on('SIGINT', () => {});
process.on('disconnect', () => process.exit());

/** For work that can wait, so that it never makes a live call's frames late. */
export function yieldToCalls(): void {
  setPriority(constants.priority.PRIORITY_LOW);
}
