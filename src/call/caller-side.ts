import { toInt16 } from '../audio/pcm.ts';
import type { ActiveChaos } from '../chaos/index.ts';
import type { CallEvent } from '../core/events.ts';
import { FRAME_MS, FRAME_SAMPLES, round3 } from '../core/time.ts';

export interface OutgoingFrame {
  samples: Int16Array;
  /** How long jitter holds it back. */
  heldMs: number;
}

/** The caller's side of a live call: its voice, then what the line does to it. */
export class CallerSide {
  private clip: { samples: Int16Array; startSample: number } | undefined;
  private readonly heldMs: number[] = [];

  constructor(private readonly chaos: readonly ActiveChaos[]) {}

  play(samples: Int16Array, startSample: number): void {
    this.clip = { samples, startSample };
  }

  nextFrame(frameNumber: number): OutgoingFrame {
    const frame = this.voiceIn(frameNumber);
    let lost = false;
    // Frames leave in order, so one that is held holds up the next.
    let heldMs = Math.max(0, (this.heldMs.at(-1) ?? 0) - FRAME_MS);
    for (const effect of this.chaos) {
      effect.mixInto?.(frame);
      if (effect.loses?.(frameNumber)) lost = true;
      heldMs = Math.max(heldMs, effect.delayMs?.(frameNumber) ?? 0);
    }
    this.heldMs.push(heldMs);
    return { samples: lost ? new Int16Array(FRAME_SAMPLES) : toInt16(frame), heldMs };
  }

  /** What was done to the line, for the log. */
  effects(durationS: number): CallEvent[] {
    const events = this.chaos.flatMap(({ id, type, effect }): CallEvent[] =>
      effect ? [{ type: 'line_effect', chaos_id: id, chaos_type: type, ...effect(round3(durationS)) }] : [],
    );
    if (this.heldMs.some((heldMs) => heldMs > 0))
      events.push({ type: 'frames_held', t_s: 0, held_ms: this.heldMs });
    return events;
  }

  private voiceIn(frameNumber: number): Float32Array {
    const frame = new Float32Array(FRAME_SAMPLES);
    if (!this.clip) return frame;
    const { samples, startSample } = this.clip;
    const offset = frameNumber * FRAME_SAMPLES - startSample;
    const end = Math.min(FRAME_SAMPLES, samples.length - offset);
    for (let i = Math.max(0, -offset); i < end; i++) frame[i] = samples[offset + i]! / 32_768;
    return frame;
  }
}
