import Tinypool from 'tinypool';
import { CallbackError } from '../core/errors.ts';
import { packagePath } from '../package.ts';

type Tasks<Module> = { [Name in keyof Module]: (task: never) => unknown };

/**
 * A child process, or several, that runs the exported functions of a module, one task at a time.
 * Native code lives only in these, so that its crash cannot take the run's exit code with it.
 */
export class Worker<Module extends Tasks<Module>> {
  private pool: Tinypool | undefined;
  private closed = false;

  /** `module` is the compiled file's path under `dist/`. The process starts with the first task. */
  constructor(
    private readonly module: string,
    private readonly processCount = 1,
  ) {}

  async run<Name extends keyof Module & string>(
    name: Name,
    task: Parameters<Module[Name]>[0],
  ): Promise<Awaited<ReturnType<Module[Name]>>> {
    try {
      if (this.closed) throw new Error('it was shut down');
      this.pool ??= this.start();
      return await this.pool.run(task, { name });
    } catch (error) {
      const { message, remedy, syscall } = error as { message: string; remedy?: string; syscall?: string };
      if (remedy) throw new CallbackError(message, remedy);
      if (syscall) throw error;
      throw new CallbackError(
        `A speech process failed: ${message.split('\n')[0]}.`,
        'Run `callback doctor` to find the cause.',
      );
    }
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.pool?.destroy();
  }

  private start(): Tinypool {
    const pool = new Tinypool({
      filename: packagePath('dist', this.module),
      runtime: 'child_process',
      serialization: 'advanced',
      minThreads: 1,
      maxThreads: this.processCount,
      // V8's helper threads would not share a worker's low priority, and would make frames late.
      execArgv: ['--single-threaded'],
      // Speech needs none of the user's secrets.
      env: { PATH: process.env.PATH ?? '', LD_LIBRARY_PATH: process.env.LD_LIBRARY_PATH ?? '' },
    });
    // A process that dies while idle is replaced; one that dies in a task rejects that task.
    pool.on('error', () => {});
    return pool;
  }
}
