import type { Plugins } from '../core/plugins.ts';
import type { CallResult, Level } from '../core/results.ts';
import type { Project } from '../scenario/project.ts';
import type { DownloadProgress } from '../speech/model-cache.ts';
import type { LanguageModels } from './language-models.ts';

export interface RunObserver {
  readonly download: (progress: DownloadProgress) => void;
  /** Told once, before any call. */
  planned(outline: string, callCount: number): void;
  preparing(): void;
  callStarted(id: string): void;
  callFinished(result: CallResult): void;
  /** Only in a load test. */
  levelFinished(level: Level): void;
  /** Only in a hunt: one line on how it is going. */
  news(text: string): void;
}

export interface RunOptions {
  project: Project;
  concurrency?: number;
  outDir?: string;
  /** Aborting it hangs up all calls. Its reason is given as theirs. */
  signal: AbortSignal;
  observer: RunObserver;
  plugins?: Plugins;
  models: LanguageModels;
  /** A replay asks no model that its verdict can do without. */
  isReplay?: boolean;
}
