import { rm } from 'node:fs/promises';
import PQueue from 'p-queue';
import Tinypool from 'tinypool';
import { CallbackError } from '../core/errors.ts';
import { scratchPath } from '../files.ts';
import { packagePath } from '../package.ts';

type Tasks<Module> = { [Name in keyof Module]: (task: never) => unknown };

/** As `nice` has them. No worker may make a live call's frames late. */
const PRIORITIES = { now: 0, live: 5, soon: 14, later: 19 };
const THREADS_FOR_FILES = 2;
const HOLD_OPEN_MS = 1000;

export interface WorkerOptions {
  urgency?: keyof typeof PRIORITIES;
  processCount?: number;
  /** For tasks that do their work on a native thread. */
  tasksPerProcess?: number;
}

export interface TaskOptions {
  /** Higher goes first. */
  rank?: number;
  /** Aborting it drops the task. */
  signal?: AbortSignal;
}

/**
 * A child process, or several, that runs the exported functions of a module.
 * Native code lives only in these, so that its crash cannot take the run's exit code with it.
 */
export class Worker<Module extends Tasks<Module>> {
  private readonly options: Required<WorkerOptions>;
  private readonly queue: PQueue;
  private readonly scratch = scratchPath();
  private pool: Tinypool | undefined;
  private closed = false;

  /** `module` is the compiled file's path under `dist/`. The processes start with the first task, if not before. */
  constructor(
    private readonly module: string,
    options: WorkerOptions = {},
  ) {
    this.options = { urgency: 'now', processCount: 1, tasksPerProcess: 1, ...options };
    this.queue = new PQueue({ concurrency: this.options.processCount * this.options.tasksPerProcess });
  }

  run<Name extends keyof Module & string>(
    name: Name,
    task: Parameters<Module[Name]>[0],
    { rank = 0, signal }: TaskOptions = {},
  ): Promise<Awaited<ReturnType<Module[Name]>>> {
    return this.queue.add(() => this.runNow(name, task), { priority: rank, signal });
  }

  /** For a task that gets a process ready, and takes long enough for the next one to go to another. */
  async runOnEach<Name extends keyof Module & string>(
    name: Name,
    task: Parameters<Module[Name]>[0],
  ): Promise<void> {
    await Promise.all(Array.from({ length: this.options.processCount }, () => this.run(name, task)));
  }

  /** Runs fewer tasks at once than it could. */
  limitTo(taskCount: number): void {
    this.queue.concurrency = taskCount;
  }

  /** Starting a process holds this one up for some milliseconds, so that is best done before any call. */
  start(): void {
    if (!this.closed) this.pool ??= this.newPool();
  }

  async close(): Promise<void> {
    this.closed = true;
    // The pool holds this process open for only a second, and a worker on a busy machine can take longer to end.
    const holdOpen = setInterval(() => {}, HOLD_OPEN_MS);
    try {
      await this.pool?.destroy();
    } finally {
      clearInterval(holdOpen);
    }
    await rm(this.scratch, { recursive: true, force: true });
  }

  private async runNow(name: string, task: unknown) {
    try {
      if (this.closed) throw new Error('it was shut down');
      this.start();
      return await this.pool!.run(task, { name });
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

  private newPool(): Tinypool {
    const { urgency, processCount, tasksPerProcess } = this.options;
    const pool = new Tinypool({
      filename: packagePath('dist', this.module),
      runtime: 'child_process',
      serialization: 'advanced',
      minThreads: processCount,
      maxThreads: processCount,
      concurrentTasksPerWorker: tasksPerProcess,
      // V8's helper threads would not share a worker's low priority, and would make frames late.
      execArgv: [
        '--single-threaded',
        // Audio is freed only when the young generation is collected, so a large one costs 50 MB.
        '--max-semi-space-size=4',
        '--expose-gc',
        '--require',
        packagePath('dist', 'src', 'speech', 'workers', 'setup.cjs'),
      ],
      // Speech needs none of the user's secrets.
      env: {
        PATH: process.env.PATH ?? '',
        LD_LIBRARY_PATH: process.env.LD_LIBRARY_PATH ?? '',
        UV_THREADPOOL_SIZE: String(tasksPerProcess + THREADS_FOR_FILES),
        CALLBACK_WORKER_PRIORITY: String(PRIORITIES[urgency]),
        CALLBACK_WORKER_SCRATCH: this.scratch,
      },
    });
    // A process that dies while idle is replaced; one that dies in a task rejects that task.
    pool.on('error', () => {});
    return pool;
  }
}
