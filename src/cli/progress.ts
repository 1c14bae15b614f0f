import { isControl } from '../core/plan.ts';
import type { CallResult, Level } from '../core/results.ts';
import { printable } from '../core/text.ts';
import { callLine, levelLine } from '../report/terminal.ts';
import type { RunObserver } from '../runner/run-options.ts';
import type { DownloadProgress } from '../speech/model-cache.ts';
import { colors, isInteractive } from './terminal.ts';

const logUpdate = isInteractive ? (await import('log-update')).default : undefined;
const REDRAW_MS = 200;
const BAR_WIDTH = 24;
const SHOWN_CALLS = 8;
const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';

function megabytes(bytes: number): string {
  return (bytes / 1e6).toFixed(0);
}

function bar({ title, doneBytes, totalBytes }: DownloadProgress): string {
  const filled = Math.round((BAR_WIDTH * doneBytes) / totalBytes);
  const drawn = colors.cyan('█'.repeat(filled)) + colors.dim('░'.repeat(BAR_WIDTH - filled));
  return `${drawn} ${megabytes(doneBytes)}/${megabytes(totalBytes)} MB  ${title}`;
}

/** Live lines under the log on a terminal, and only plain lines anywhere else. */
export class Progress implements RunObserver {
  private readonly downloads = new Map<string, DownloadProgress>();
  private readonly startedAtMs = new Map<string, number>();
  private readonly timer = isInteractive ? setInterval(() => this.draw(), REDRAW_MS).unref() : undefined;
  private status = '';
  private readonly finishedIds = new Set<string>();
  private frame = 0;
  private totalCalls = 1;

  /** `doing` opens the line for a call that starts. */
  constructor(private readonly doing = 'Calling') {}

  readonly download = (progress: DownloadProgress): void => {
    const { title, doneBytes, totalBytes } = progress;
    const isNew = !this.downloads.has(title);
    if (isNew && !isInteractive) this.log(`Downloading ${title}, ${megabytes(totalBytes)} MB`);
    this.downloads.set(title, progress);
    if (doneBytes < totalBytes) return;
    this.downloads.delete(title);
    this.log(isInteractive ? bar(progress) : `Downloaded ${title}`);
  };

  planned(outline: string, callCount: number): void {
    this.totalCalls = callCount;
    this.log(printable(outline));
  }

  preparing(): void {
    this.status = "Getting the caller's lines and the agent ready";
  }

  callStarted(id: string): void {
    this.startedAtMs.set(id, performance.now());
    this.countCalls();
    if (!isInteractive) this.logCall(`${this.doing} ${id}`);
  }

  callFinished(result: CallResult): void {
    this.startedAtMs.delete(result.id);
    if (isControl(result.id)) return;
    this.finishedIds.add(result.id);
    this.countCalls();
    this.logCall(callLine(result, colors));
  }

  levelFinished(level: Level): void {
    this.log(levelLine(level, colors));
  }

  news(text: string): void {
    this.log(printable(text));
  }

  log(line: string): void {
    logUpdate?.clear();
    console.log(line);
  }

  stop(): void {
    clearInterval(this.timer);
    logUpdate?.clear();
    logUpdate?.done();
  }

  protected logCall(line: string): void {
    this.log(line);
  }

  private countCalls(): void {
    this.status = `${this.finishedIds.size} of ${this.totalCalls} calls done`;
  }

  private draw(): void {
    const spinner = colors.cyan(SPINNER[this.frame++ % SPINNER.length]);
    const calls = [...this.startedAtMs]
      .slice(0, SHOWN_CALLS)
      .map(
        ([id, startMs]) =>
          `${spinner} ${id} ${colors.dim(`${((performance.now() - startMs) / 1000).toFixed(0)} s`)}`,
      );
    const status = this.status
      ? [calls.length > 0 ? colors.dim(this.status) : `${spinner} ${this.status}`]
      : [];
    const lines = [...[...this.downloads.values()].map(bar), ...calls, ...status];
    if (lines.length > 0) logUpdate?.(lines.join('\n'));
  }
}

/** For a load test or a hunt, which has too many calls to list. */
export class BriefProgress extends Progress {
  protected override logCall(): void {}
}
