import { join } from 'node:path';
import { type CustomChaos, customEvents } from '../chaos/custom.ts';
import { soundsOf } from '../chaos/index.ts';
import type { Yardstick } from '../core/baseline.ts';
import { CallbackError } from '../core/errors.ts';
import type { RecordingMode } from '../core/persona.ts';
import { type Clip, soundKey } from '../core/plan.ts';
import type { ProfileName } from '../core/profiles.ts';
import type { Shard } from '../core/results.ts';
import type { Target } from '../core/target.ts';
import { chatTarget, promptTarget } from '../scenario/chat-target.ts';
import { chooseLimits } from '../scenario/choose-limits.ts';
import { inText } from '../scenario/in-text.ts';
import { type Draft, planCalls } from '../scenario/plan-calls.ts';
import type { Project } from '../scenario/project.ts';
import type { Scenario } from '../scenario/resolve-scenario.ts';
import { type StateSource, stateSourceOf } from '../scenario/state-source.ts';
import {
  type Agent,
  configuredTarget,
  type DialFlags,
  refuseUnusedFlags,
  resolveTarget,
} from '../scenario/targets.ts';
import { Calibrations } from '../store/calibrations.ts';
import { Casting } from './casting.ts';
import type { Studio } from './studio.ts';

/** Clips by sound key. */
export type Clips = ReadonlyMap<string, Clip>;

/** Calls that share an agent and their sounds: a scenario's trials, or one replay. */
export interface Job {
  drafts: Draft[];
  target: Target;
  stateSource?: StateSource;
  /** For a persona. */
  casting?: Casting;
  render(studio: Studio): Promise<Clips>;
}

export interface Work {
  jobs: Job[];
  notices: string[];
  yardstick?: Yardstick;
  shard?: Shard;
}

export interface Selection extends DialFlags {
  agent?: Agent;
  disturbances?: CustomChaos;
  profile?: ProfileName;
  seed: number;
  trials?: number;
  /** By default the config's. */
  recorded?: RecordingMode;
  isUnjudged?: boolean;
  text?: boolean;
  /** A file whose text is the agent, in text. */
  prompt?: string;
}

function agentFor({ agent, id }: Scenario, project: Project, { transport }: Selection): string {
  const [onlyTarget, another] = Object.keys(project.config.targets);
  const liveKitUrl = transport === 'livekit' ? project.env.LIVEKIT_URL : undefined;
  const chosen = agent ?? (another === undefined ? onlyTarget : undefined) ?? liveKitUrl;
  if (chosen) return chosen;
  throw new CallbackError(
    `The scenario "${id}" names no agent.`,
    'Pass --agent with a ws:// URL or the name of a target.',
  );
}

/** Plans scenarios one by one. Those that name one agent share its target. */
export class Planner {
  readonly notices = new Set<string>();
  readonly targets = new Map<Agent, Target>();
  private readonly calibrations: Calibrations;

  constructor(
    private readonly project: Project,
    private readonly selection: Selection,
  ) {
    this.calibrations = new Calibrations(project.cacheDir);
  }

  jobFor(written: Scenario): Job {
    const { project, selection } = this;
    const { config, env } = project;
    const agent = selection.prompt ?? selection.agent ?? agentFor(written, project, selection);
    const target = this.targets.getOrInsertComputed(agent, () => this.targetOf(agent));
    const { scenario, notices } = target.chat ? inText(written, target) : { scenario: written, notices: [] };
    const { thresholds, profile: ownProfile } = scenario.expect;
    const profile =
      selection.profile ?? ownProfile ?? configuredTarget(agent, project)?.profile ?? config.profile;
    const chosen = chooseLimits(thresholds, env, profile);
    for (const notice of [...notices, ...chosen.notices]) this.notices.add(notice);
    const carriage = this.calibrations.carriageOf(target);
    const chaos = [...scenario.chaos, ...(target.chat ? [] : customEvents(selection.disturbances))];
    const blanks = planCalls({ ...scenario, chaos }, { ...selection, target, carriage, chosen, config });
    // A prompt or a chat endpoint may lead a call elsewhere than the voice agent does.
    const callersDir = target.chat ? join(project.callersDir, 'text') : project.callersDir;
    const mode = selection.recorded ?? config.recorded;
    const casting =
      scenario.persona && new Casting(scenario, mode, callersDir, (notice) => this.notices.add(notice));
    const drafts = blanks.map((draft) => casting?.cast(draft) ?? draft);
    const lines = casting ? drafts.flatMap(({ script }) => script) : scenario.script;
    const sounds = [...lines, scenario.probe, ...scenario.chaos.flatMap(soundsOf)];
    const render = async (studio: Studio): Promise<Clips> => {
      const clips = await Promise.all(
        sounds.map((sound) => studio.clip(sound, scenario, config.providers.tts?.voice)),
      );
      return new Map(sounds.map((sound, i) => [soundKey(sound), clips[i]!]));
    };
    const { state } = scenario.expect;
    return {
      drafts,
      target,
      render,
      casting,
      stateSource: state && stateSourceOf(state, scenario.id, target, project),
    };
  }

  workFor(scenarios: readonly Scenario[]): Work {
    const jobs = scenarios.map((scenario) => this.jobFor(scenario));
    refuseUnusedFlags([...this.targets.values()], this.selection);
    return { jobs, notices: [...this.notices] };
  }

  private targetOf(agent: Agent): Target {
    const { project, selection } = this;
    if (selection.prompt !== undefined) return promptTarget(selection.prompt);
    if (!selection.text) return resolveTarget(agent, project, selection);
    return chatTarget(
      typeof agent === 'string' ? agent : agent.name,
      configuredTarget(agent, project),
      project,
    );
  }
}

export function planWork(scenarios: readonly Scenario[], project: Project, selection: Selection): Work {
  return new Planner(project, selection).workFor(scenarios);
}
