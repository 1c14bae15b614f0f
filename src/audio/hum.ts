import { randomStream } from '../core/random.ts';
import { SAMPLE_RATE_HZ, toSamples } from '../core/time.ts';
import { biquad } from './biquad.ts';

const DURATION_S = 0.45;
const DIP_AT = 0.4;
const NASAL_HZ = 270;
const TOP_HZ = 3000;

/** Neural voices read these as "mama" or as letters, so they are hummed. */
export function isHum(text: string): boolean {
  return /^(m+h+m+|m{2,}|h+m+)$/.test(text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, ''));
}

function resonance(frequencyHz: number, centreHz: number, widthHz: number): number {
  return 1 / Math.hypot(1, (frequencyHz - centreHz) / widthHz);
}

/** The share of the speaking pitch: it falls to the dip, then rises as a question does. */
function melody(position: number): number {
  const fall = Math.min(position, DIP_AT) / DIP_AT;
  const rise = Math.max(0, (position - DIP_AT) / (1 - DIP_AT));
  const vibrato = 0.005 * Math.sin(2 * Math.PI * 6 * position * DURATION_S);
  return 0.94 - 0.16 * fall + 0.26 * rise ** 0.9 + vibrato;
}

function throughNose(hz: number): number {
  return resonance(hz, NASAL_HZ, 100) + 0.01 * resonance(hz, 1100, 150) + 0.04 * resonance(hz, 2200, 200);
}

/**
 * "Mm-hmm": a voice's harmonics through the nose, with a breathy dip and a rise after it.
 * The shape is one that Silero takes for speech at every voice's pitch, or agents would not notice it.
 */
export function synthesizeHum(pitchHz: number): Float32Array {
  const random = randomStream('hum');
  const breath = biquad('band', 1100, 0.8);
  const hum = new Float32Array(toSamples(DURATION_S));
  let phase = 0;
  for (let i = 0; i < hum.length; i++) {
    const position = i / hum.length;
    const frequencyHz = pitchHz * melody(position);
    phase += (2 * Math.PI * frequencyHz) / SAMPLE_RATE_HZ;
    let voice = 0;
    for (let harmonic = 1; harmonic * frequencyHz < TOP_HZ; harmonic++) {
      voice += (throughNose(harmonic * frequencyHz) / harmonic ** 1.7) * Math.sin(harmonic * phase);
    }
    const dip = Math.exp(-(((position - DIP_AT) / 0.11) ** 2));
    const edges = Math.min(1, position / 0.11, (1 - position) / 0.16);
    hum[i] = 0.3 * edges * (voice * (1 - 0.91 * dip) + 0.05 * dip * breath(2 * random() - 1));
  }
  return hum;
}
