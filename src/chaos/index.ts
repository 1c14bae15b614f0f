import { CallbackError } from '../core/errors.ts';
import type { ClipOf, Plan, PlannedEvent, Sound } from '../core/plan.ts';
import { randomStream } from '../core/random.ts';
import { backchannel } from './backchannel.ts';
import { bargeIn } from './barge-in.ts';
import type { Behaviour, Disturbance } from './disturbance.ts';
import { dtmf } from './dtmf.ts';
import { jitter } from './jitter.ts';
import { noise } from './noise.ts';
import { packetLoss } from './packet-loss.ts';
import { silence } from './silence.ts';

export const DISTURBANCES: Record<string, Disturbance> = {
  barge_in: bargeIn,
  backchannel,
  silence,
  dtmf,
  noise,
  packet_loss: packetLoss,
  jitter,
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
  const clips = plan.script.map(clipOf);
  const energy = clips.reduce((sum, clip) => sum + clip.power * clip.samples.length, 0);
  return energy / clips.reduce((sum, clip) => sum + clip.samples.length, 0);
}

export function startChaos(plan: Plan, clipOf: ClipOf): ActiveChaos[] {
  const shared = { clipOf, speechPower: speechPower(plan, clipOf) };
  return plan.chaos.map((event) => {
    const { id, type, params } = event;
    const random = randomStream(plan.seed, plan.scenario, plan.trial, id);
    const disturbance = disturbanceFor(event);
    return { id, type, ...disturbance.start(disturbance.schema.parse(params), { id, random, ...shared }) };
  });
}
