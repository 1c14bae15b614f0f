import { CallbackError } from '../core/errors.ts';

/** npm passes Ctrl-C on to its child, which then gets it twice. */
const SAME_KEYPRESS_MS = 1000;

/** Aborts on the first Ctrl-C, so that work can be put away. A second one exits at once. */
export function interruptSignal(): AbortSignal {
  const controller = new AbortController();
  let firstAtMs: number | undefined;
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(name, () => {
      firstAtMs ??= performance.now();
      if (performance.now() - firstAtMs > SAME_KEYPRESS_MS) process.exit(2);
      controller.abort(new CallbackError(`Interrupted by ${name === 'SIGINT' ? 'Ctrl-C' : name}.`));
    });
  }
  return controller.signal;
}
