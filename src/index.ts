export type { WrittenScenario } from './authoring/write-scenarios.ts';
export { CallbackError, InputError } from './core/errors.ts';
export type {
  AgentEvents,
  CustomCheck,
  CustomDisturbance,
  CustomFinding,
  CustomLine,
  CustomTransport,
  HeardCall,
} from './core/plugins.ts';
export type {
  CallResult,
  Finding,
  FoundBug,
  Level,
  Margin,
  Results,
  ScenarioResult,
  Verdict,
} from './core/results.ts';
export { assertPassed } from './library/assert.ts';
export {
  type Authored,
  type AuthoringOptions,
  type GenerateOptions,
  generate,
  importTests,
} from './library/authoring.ts';
export type { CallOptions } from './library/choose-work.ts';
export { type HuntOptions, hunt } from './library/hunt.ts';
export { type LoadOptions, load } from './library/load.ts';
export { merge } from './library/merge.ts';
export type { Run } from './library/options.ts';
export { type AnalyzeOptions, analyze, type ImportOptions, importCall } from './library/recordings.ts';
export { type Replay, type RunOptions, replay, run } from './library/run.ts';
export { type ChaosEvent, defineScenario, type Expect, type Scenario } from './library/scenario.ts';
export type { ImportedCall } from './runner/recorded/import-call.ts';
export type { RunObserver } from './runner/run-options.ts';
