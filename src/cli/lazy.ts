type Action = (...args: never[]) => Promise<number>;

/** A command's code loads only when it runs, which keeps `--help` fast. It returns the exit code. */
export function lazy(load: () => Promise<{ default: Action }>) {
  return async (...args: unknown[]): Promise<void> => {
    (await import('./collector.ts')).tuneCollector();
    process.exitCode = await (await load()).default(...(args as never[]));
  };
}
