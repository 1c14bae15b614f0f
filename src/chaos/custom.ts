import { CallbackError, explain } from '../core/errors.ts';
import type { PlannedEvent } from '../core/plan.ts';
import type { CustomDisturbance } from '../core/plugins.ts';
import type { Random } from '../core/random.ts';
import { FRAME_S, round3 } from '../core/time.ts';
import type { Behaviour } from './disturbance.ts';

export const CUSTOM_TYPE = 'custom';

export type CustomChaos = Record<string, CustomDisturbance>;

export function customEvents(custom: CustomChaos = {}): PlannedEvent[] {
  return Object.keys(custom).map((id) => ({ id, type: CUSTOM_TYPE, params: {} }));
}

/** It has landed where it changed a frame, whatever it meant to do. */
export function startCustom(id: string, custom: CustomChaos, random: Random): Behaviour {
  if (!Object.hasOwn(custom, id)) {
    throw new CallbackError(
      `This call used your own disturbance "${id}".`,
      "Replay it with the library's replay(), and pass that disturbance.",
    );
  }
  const change = custom[id]!({ random });
  let acted: { t_s: number; end_s: number } | undefined;
  return {
    mixInto(frame, frameNumber) {
      const [before, atS] = [frame.slice(), round3(frameNumber * FRAME_S)];
      try {
        change(frame, atS);
      } catch (error) {
        throw new CallbackError(`Your disturbance "${id}" crashed: ${explain(error)}`);
      }
      if (frame.some((sample, i) => sample !== before[i]))
        acted = { t_s: acted?.t_s ?? atS, end_s: round3(atS + FRAME_S) };
    },
    effect: (durationS) => ({ t_s: 0, end_s: durationS, ...acted, landed: acted !== undefined }),
  };
}
