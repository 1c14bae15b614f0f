import { KEY_GAP_S, keypadTones, keyReleasedS } from '../audio/keypad.ts';
import { toInt16 } from '../audio/pcm.ts';
import type { ActiveChaos } from '../chaos/index.ts';
import type { CallEvent } from '../core/events.ts';
import { FRAME_MS, FRAME_S, FRAME_SAMPLES, round3, toSamples } from '../core/time.ts';
import type { Keys } from '../core/turns.ts';

const SILENCE = new Int16Array(FRAME_SAMPLES);

export interface OutgoingFrame {
  /** Not to be changed. */
  samples: Int16Array;
  /** False in an outage. */
  isSent: boolean;
  /** How long jitter holds it back. */
  heldMs: number;
  /** The keys that are released with it. */
  keys: string[];
}

/** The caller's side of a live call: its voice, then what the line does to it. */
export class CallerSide {
  private sounds: { samples: Int16Array; startSample: number }[] = [];
  private readonly keysByFrame = new Map<number, string>();
  private readonly frame = new Float32Array(FRAME_SAMPLES);
  private keypadFreeS = 0;
  private readonly heldMs: number[] = [];

  private readonly hasBackground: boolean;

  constructor(private readonly chaos: readonly ActiveChaos[]) {
    this.hasBackground = chaos.some(({ shapeVoice, mixInto, carry }) => shapeVoice ?? mixInto ?? carry);
  }

  play(samples: Int16Array, startSample: number): void {
    this.sounds.push({ samples, startSample });
  }

  /** Keys wait for any that are still being pressed, and start with a frame so that their events are on time. */
  press({ digits, events, tones }: Keys, notBeforeS: number): { startS: number; endS: number } {
    const startS = Math.ceil((Math.max(notBeforeS, this.keypadFreeS) + KEY_GAP_S) / FRAME_S) * FRAME_S;
    if (tones) this.play(keypadTones(digits), toSamples(startS));
    for (const [index, key] of [...(events ? digits : '')].entries()) {
      this.keysByFrame.set(Math.round((startS + keyReleasedS(index)) / FRAME_S), key);
    }
    this.keypadFreeS = startS + keyReleasedS(digits.length - 1);
    return { startS, endS: this.keypadFreeS };
  }

  nextFrame(frameNumber: number): OutgoingFrame {
    const frame = this.voiceIn(frameNumber);
    for (const { shapeVoice } of this.chaos) shapeVoice?.(frame, frameNumber);
    for (const { mixInto } of this.chaos) mixInto?.(frame, frameNumber);
    for (const { carry } of this.chaos) carry?.(frame);
    const isSent = !this.chaos.some(({ isDown }) => isDown?.(round3(frameNumber * FRAME_S)));
    let lost = !isSent;
    // Frames leave in order, so one that is held holds up the next.
    let heldMs = Math.max(0, (this.heldMs.at(-1) ?? 0) - FRAME_MS);
    for (const effect of this.chaos) {
      if (effect.loses?.(frameNumber)) lost = true;
      heldMs = Math.max(heldMs, effect.delayMs?.(frameNumber) ?? 0);
    }
    this.heldMs.push(heldMs);
    const isSilent = this.sounds.length === 0 && !this.hasBackground;
    const keys = [...(this.keysByFrame.get(frameNumber) ?? '')];
    return { samples: lost || isSilent ? SILENCE : toInt16(frame), isSent, heldMs, keys };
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
    const frame = this.frame.fill(0);
    const frameSample = frameNumber * FRAME_SAMPLES;
    this.sounds = this.sounds.filter(
      ({ samples, startSample }) => startSample + samples.length > frameSample,
    );
    for (const { samples, startSample } of this.sounds) {
      const offset = frameSample - startSample;
      const end = Math.min(FRAME_SAMPLES, samples.length - offset);
      for (let i = Math.max(0, -offset); i < end; i++) frame[i]! += samples[offset + i]! / 32_768;
    }
    return frame;
  }
}
