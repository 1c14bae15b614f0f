import { CallbackError } from '../core/errors.ts';
import { USUAL_PERSONA_LINES } from '../core/persona.ts';
import type { ClipOf, Plan, PlannedEvent, ScriptLine, Sound } from '../core/plan.ts';
import { randomStream } from '../core/random.ts';
import { backchannel } from './backchannel.ts';
import { bargeIn } from './barge-in.ts';
import { cough } from './cough.ts';
import { CUSTOM_TYPE, type CustomChaos, startCustom } from './custom.ts';
import type { Behaviour, ChaosContext, Disturbance } from './disturbance.ts';
import { dtmf } from './dtmf.ts';
import { echo } from './echo.ts';
import { jitter } from './jitter.ts';
import { noise } from './noise.ts';
import { askForHuman, changeMind, repeatRequest } from './other-words.ts';
import { outage } from './outage.ts';
import { packetLoss } from './packet-loss.ts';
import { pause } from './pause.ts';
import { phoneLine } from './phone-line.ts';
import { rateChange } from './rate-change.ts';
import { sideTalk } from './side-talk.ts';
import { silence } from './silence.ts';
import { volume } from './volume.ts';

const BUILT_IN = {
  barge_in: bargeIn,
  backchannel,
  cough,
  side_talk: sideTalk,
  silence,
  pause,
  change_mind: changeMind,
  ask_for_human: askForHuman,
  repeat_request: repeatRequest,
  rate_change: rateChange,
  dtmf,
  noise,
  echo,
  volume,
  phone_line: phoneLine,
  packet_loss: packetLoss,
  jitter,
  outage,
};

export const DISTURBANCES: Record<string, Disturbance> = BUILT_IN;

/** The settings of each type of disturbance. */
export type ParamsByType = {
  [Type in keyof typeof BUILT_IN]: (typeof BUILT_IN)[Type] extends Disturbance<infer Params> ? Params : never;
};

export type ActiveChaos = Behaviour & { id: string; type: string };

function disturbanceFor({ type }: PlannedEvent): Disturbance {
  if (Object.hasOwn(DISTURBANCES, type)) return DISTURBANCES[type]!;
  throw new CallbackError(`This call used "${type}", which this release does not have.`, 'Upgrade Callback.');
}

export function soundsOf(event: PlannedEvent): Sound[] {
  return disturbanceFor(event).sounds?.(event.params) ?? [];
}

function speechPower(plan: Plan, clipOf: ClipOf): number {
  // A persona's lines are not known yet, and must meet the same chaos when they are said again.
  const clips = (plan.persona ? [plan.probe] : plan.script).map(clipOf);
  const energy = clips.reduce((sum, clip) => sum + clip.power * clip.samples.length, 0);
  return energy / clips.reduce((sum, clip) => sum + clip.samples.length, 0);
}

export function startChaos(
  plan: Plan,
  clipOf: ClipOf,
  agentAudio: ChaosContext['agentAudio'],
  custom: CustomChaos = {},
): ActiveChaos[] {
  const shared = {
    clipOf,
    agentAudio,
    speechPower: speechPower(plan, clipOf),
    lineCount: plan.persona ? USUAL_PERSONA_LINES : plan.script.length,
  };
  return plan.chaos.map((event) => {
    const { id, type, params } = event;
    const random = randomStream(plan.seed, plan.scenario, plan.trial, id);
    if (type === CUSTOM_TYPE) return { id, type, ...startCustom(id, custom, random) };
    const disturbance = disturbanceFor(event);
    return { id, type, ...disturbance.start?.(disturbance.schema.parse(params), { id, random, ...shared }) };
  });
}

/** The script with the words that disturbances put in place of its own. */
export function withOtherWords(script: readonly ScriptLine[], events: readonly PlannedEvent[]): ScriptLine[] {
  return script.map((line, index) => {
    for (const event of events) {
      const words = disturbanceFor(event).replace?.(event.params, index + 1);
      if (words)
        return {
          ...words,
          wait_for: line.wait_for,
          changed_by: [{ id: event.id, type: event.type, replaces: true }],
        };
    }
    return line;
  });
}

/** The script as disturbances have it spoken. */
export function reshaped<Event extends PlannedEvent>(
  script: readonly ScriptLine[],
  events: readonly Event[],
  onProblem: (event: Event, message: string) => void,
): ScriptLine[] {
  return script.map((written, index) =>
    events.reduce((line, event) => {
      const changed = disturbanceFor(event).reshape?.(event.params, index + 1, line);
      if (typeof changed === 'string') onProblem(event, changed);
      if (typeof changed !== 'object') return line;
      const changed_by = [...(line.changed_by ?? []), { id: event.id, type: event.type, replaces: false }];
      return { ...changed, changed_by };
    }, written),
  );
}
