import { constants, setPriority } from 'node:os';

// Ctrl-C reaches the whole process group. The parent still needs its workers to keep finished calls.
process.on('SIGINT', () => {});
process.on('disconnect', () => process.exit());

/** For work that can wait, so that it never makes a live call's frames late. What a call awaits goes before the rest. */
export function yieldToCalls({ isAwaited = false } = {}): void {
  setPriority(isAwaited ? constants.priority.PRIORITY_BELOW_NORMAL : constants.priority.PRIORITY_LOW);
}
