import type { Sound } from './kinds.ts';
import { EDGE_REACH_S, isOverSpeech, type Turn } from './turn-map.ts';

/** Just wider than the races that are looked for. */
export const FIRST_STEP_S = 0.32;
const STEP_GROWTH = 3;
const RESOLUTION = { leastS: 0.045, ofWidth: 0.2 };
/** A window this wide is no race, but how the agent always takes that sound. */
const WIDE_S = 1;
/** A live agent's edges move this much from call to call. */
const DRIFT_S = 0.15;

/** The furthest moments that failed in a turn, and on each side how much further it may reach. */
export interface Window {
  turn: Turn;
  fromS: number;
  toS: number;
  doubtS: [before: number, after: number];
}

/** `undefined` once there is no budget to find out. */
type FailsAt = (atS: number) => Promise<boolean | undefined>;

/** Steps away from a failing moment until one passes, then halves the distance between the two. */
async function reach(
  atS: number,
  boundS: number,
  failsAt: FailsAt,
): Promise<{ failS: number; doubtS: number }> {
  const [roomS, direction] = [Math.abs(boundS - atS), Math.sign(boundS - atS)];
  let failS = 0;
  let passS: number | undefined;
  const doubtS = (): number => (passS ?? Math.min(roomS, STEP_GROWTH * failS || FIRST_STEP_S)) - failS;
  while (doubtS() > Math.max(RESOLUTION.leastS, RESOLUTION.ofWidth * failS)) {
    const nextS = failS + (passS === undefined ? doubtS() : doubtS() / 2);
    const fails = await failsAt(atS + direction * nextS);
    if (fails === undefined) break;
    if (fails) failS = nextS;
    else passS = nextS;
  }
  return { failS: atS + direction * failS, doubtS: doubtS() };
}

export async function findWindow(turn: Turn, atS: number, failsAt: FailsAt): Promise<Window> {
  const [from, to] = await Promise.all([reach(atS, 0, failsAt), reach(atS, turn.lengthS, failsAt)]);
  return { turn, fromS: from.failS, toS: to.failS, doubtS: [from.doubtS, to.doubtS] };
}

export function middleOf({ fromS, toS }: Window): number {
  return (fromS + toS) / 2;
}

export function isWide({ fromS, toS }: Window): boolean {
  return toS - fromS >= WIDE_S;
}

/** Whether a sound falls in a window, in its own turn or at the same edge of another. */
export function isInWindow(window: Window, turn: Turn, { atS }: Sound): boolean {
  const { fromS, toS, doubtS } = window;
  const middleS = middleOf(window);
  if (isWide(window) && isOverSpeech(turn, atS) && isOverSpeech(window.turn, middleS)) return true;
  const shiftsS = window.turn.edges
    .filter((edge) => edge.atS > fromS - EDGE_REACH_S && edge.atS < toS + EDGE_REACH_S)
    .flatMap((edge) =>
      turn.edges.filter(({ name }) => name === edge.name).map((same) => same.atS - edge.atS),
    );
  return (turn === window.turn ? [0] : shiftsS).some(
    (shiftS) => atS - shiftS >= fromS - doubtS[0] - DRIFT_S && atS - shiftS <= toS + doubtS[1] + DRIFT_S,
  );
}
