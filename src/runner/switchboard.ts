import { setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';
import type { Target } from '../core/target.ts';
import { usualConcurrency } from './concurrency.ts';

/** Calls that all connect in one instant make both sides late. This also spreads their frames out. */
const DIAL_GAP_MS = 13;
/** A room takes about this long to join, and only then shows whether there is room for another. */
const ROOM_GAP_MS = 600;
const RECHECK_MS = 100;

export interface Pace {
  /** Calls at once to a target. The highest of these is also the most for all targets together. */
  concurrencyOf(target: Target): number;
  /** The least time between two dials. */
  gapMs?: number;
}

export function mostAtOnce(calls: readonly { target: Target }[], { concurrencyOf }: Pace): number {
  return calls.reduce((most, { target }) => Math.max(most, concurrencyOf(target)), 1);
}

/** Decides when each call is dialled. */
export class Switchboard {
  liveCount = 0;
  /** The most calls that were up while one had to wait for the machine. */
  heldBackAt: number | undefined;
  /** How long dials have waited for it in all. */
  waitedMs = 0;
  private nextTurn: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly isStrained: (target: Target) => boolean,
    private readonly signal: AbortSignal,
  ) {}

  /** A call keeps its place until `place` resolves. Once the signal is aborted, no more are dialled. */
  async placeAll<Call extends { target: Target }>(
    calls: readonly Call[],
    { concurrencyOf, gapMs = 0 }: Pace,
    place: (call: Call) => Promise<void>,
  ): Promise<void> {
    const targets = [...new Set(calls.map(({ target }) => target))];
    const own = new Map(
      targets.map((target) => [target, new PQueue({ concurrency: concurrencyOf(target) })]),
    );
    const shared = new PQueue({ concurrency: mostAtOnce(calls, { concurrencyOf }) });
    const admit = async (call: Call): Promise<void> => {
      const leastGapMs = call.target.transport === 'livekit' ? ROOM_GAP_MS : DIAL_GAP_MS;
      const turn = this.nextTurn.then(() => this.awaitRoom(call.target));
      this.nextTurn = turn.then(() => (this.signal.aborted ? undefined : sleep(Math.max(gapMs, leastGapMs))));
      await turn;
      if (this.signal.aborted) return;
      this.liveCount++;
      await place(call).finally(() => this.liveCount--);
    };
    await Promise.all(calls.map((call) => own.get(call.target)!.add(() => shared.add(() => admit(call)))));
  }

  /** The usual few calls are not what makes a machine late, so those never wait. */
  private async awaitRoom(target: Target): Promise<void> {
    while (this.liveCount >= usualConcurrency(target) && this.isStrained(target) && !this.signal.aborted) {
      this.heldBackAt = Math.max(this.heldBackAt ?? 0, this.liveCount);
      this.waitedMs += RECHECK_MS;
      await sleep(RECHECK_MS);
    }
  }
}
