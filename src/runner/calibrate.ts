import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { CHIRP_EVERY_S, chirpDelayS, chirpTrain } from '../audio/chirps.ts';
import { makeClip } from '../audio/clip.ts';
import { channelOf, concat } from '../audio/pcm.ts';
import { placeCall } from '../call/live-call.ts';
import { RealClock } from '../call/real-clock.ts';
import { CallbackError } from '../core/errors.ts';
import { BROKEN_ENDS, eventsOf } from '../core/events.ts';
import type { Dial } from '../core/line.ts';
import { type Plan, planSchema } from '../core/plan.ts';
import { quantile } from '../core/quantile.ts';
import type { Env } from '../core/secrets.ts';
import type { Target } from '../core/target.ts';
import { TRANSPORTS } from '../core/transports.ts';
import type { Calibration } from '../store/calibrations.ts';
import { openLoopback } from '../transports/loopback.ts';
import { scrubberFor } from './target-secrets.ts';

/** LiveKit's delay is steady within a call, but differs from one to the next. */
const CALLS = 4;
/** A socket's echo shares this process, so calls that connected together would delay each other's. */
const DIAL_GAP_MS = 105;
const MEASURED_CHIRPS = 4;
const SILENT_VAD = { push: (): void => {}, close: (): void => {} };

interface Echoed {
  heard: Int16Array;
  /** When each chirp that counts was sent. */
  sentS: number[];
}

/** A caller who plays one clip at once, and stays on the line for `durationS`. */
function planFor({ sampleRateHz }: Target, durationS: number): Plan {
  return planSchema.parse({
    format: 1,
    id: 'calibrate',
    scenario: 'calibrate',
    trial: 1,
    seed: 0,
    agent: 'echo',
    sample_rate: sampleRateHz,
    language: 'en',
    max_duration_s: durationS,
    same_turn_pause_s: 0.5,
    turn_wait_s: 1,
    speaks_first: true,
    script: [{ audio: 'chirps' }],
    probe: {},
    chaos: [],
    clips: {},
    limits: {},
  });
}

/** Plays chirps through the same loop as any call, and records what comes back. */
async function playChirps(
  target: Target,
  dial: Dial,
  clock: RealClock,
  signal: AbortSignal,
): Promise<Echoed> {
  // A jitter buffer starts deep, and takes as long to settle as after any other upset.
  const settlingChirps = Math.ceil(TRANSPORTS[target.transport].jitterMemoryS / CHIRP_EVERY_S);
  const count = settlingChirps + MEASURED_CHIRPS;
  const clip = makeClip(chirpTrain(count));
  const plan = planFor(target, (count + 0.5) * CHIRP_EVERY_S);
  const pieces: Int16Array[] = [];
  const sink = (stereo: Int16Array): void => void pieces.push(stereo);
  const deaf = { vad: SILENT_VAD, recognize: (): void => {} };
  const events = await placeCall({ plan, clipOf: () => clip, clock, dial, ...deaf, sink, signal });
  const { reason, detail } = eventsOf(events, 'ended')[0]!;
  if (BROKEN_ENDS.includes(reason)) throw new CallbackError(detail!);
  const startS = eventsOf(events, 'caller_speech')[0]?.t_s ?? 0;
  const sentS = Array.from(
    { length: MEASURED_CHIRPS },
    (_, n) => startS + (settlingChirps + n) * CHIRP_EVERY_S,
  );
  return { heard: channelOf(concat(pieces), 1), sentS };
}

/** Measures what a target's transport adds there and back, against an echo that adds nothing. */
export async function calibrate(target: Target, env: Env, signal: AbortSignal): Promise<Calibration> {
  setMaxListeners(0, signal);
  const loopback = await openLoopback(target, { runId: 'calibrate', scrub: scrubberFor(target, env) });
  const clock = new RealClock();
  const calls = Array.from({ length: CALLS }, async (_, index) => {
    await sleep(index * DIAL_GAP_MS);
    return playChirps(target, loopback.dial, clock, signal);
  });
  await Promise.allSettled(calls);
  await loopback.close();
  const echoes = await Promise.all(calls);

  const delaysS = echoes.flatMap(({ heard, sentS }) => sentS.flatMap((atS) => chirpDelayS(heard, atS) ?? []));
  if (delaysS.length < (CALLS * MEASURED_CHIRPS) / 2) {
    const cause = `Only ${delaysS.length} of ${CALLS * MEASURED_CHIRPS} test sounds came back whole within ${CHIRP_EVERY_S.toFixed(1)} s.`;
    throw new CallbackError(cause, 'Check the network, or try again when this machine is quieter.');
  }
  const at = (fraction: number): number => Number(quantile(delaysS, fraction)!.toFixed(4));
  return { delay_s: at(0.5), lowest_s: at(0), highest_s: at(1), calibrated_at: new Date().toISOString() };
}
