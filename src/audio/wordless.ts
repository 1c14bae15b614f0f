import { type Random, randomStream } from '../core/random.ts';
import { SAMPLE_RATE_HZ, toSamples, toSeconds } from '../core/time.ts';
import { biquad } from './biquad.ts';

/** One push of air or one strike: it rises, dies away, and rings at some frequencies. */
interface Burst {
  atS: number;
  riseS: number;
  decayS: number;
  gain: number;
  ringsHz: number[];
  /** The share of it that is the voice and not breath, and that voice's pitch against the speaker's own. */
  voiced?: [share: number, pitch: number];
}

const OPEN_THROAT = [650, 1250, 2600];
const CLOSED_THROAT = [350, 900, 2300];
const HISS = [2400, 3600, 5200];

/** Those that a throat makes are shaped so that Silero takes them for speech, or agents would not notice them. */
const SOUNDS = {
  cough: [
    { atS: 0, riseS: 0.008, decayS: 0.04, gain: 0.9, ringsHz: OPEN_THROAT },
    { atS: 0.04, riseS: 0.012, decayS: 0.1, gain: 1, ringsHz: OPEN_THROAT, voiced: [0.8, 1.04] },
    { atS: 0.3, riseS: 0.008, decayS: 0.03, gain: 0.7, ringsHz: OPEN_THROAT },
    { atS: 0.33, riseS: 0.012, decayS: 0.08, gain: 0.8, ringsHz: OPEN_THROAT, voiced: [0.8, 0.9] },
  ],
  throat: [
    { atS: 0, riseS: 0.03, decayS: 0.08, gain: 0.8, ringsHz: OPEN_THROAT, voiced: [0.8, 0.8] },
    { atS: 0.22, riseS: 0.04, decayS: 0.1, gain: 1, ringsHz: CLOSED_THROAT, voiced: [0.9, 0.9] },
  ],
  sneeze: [
    { atS: 0, riseS: 0.2, decayS: 0.02, gain: 0.3, ringsHz: OPEN_THROAT, voiced: [0.7, 1.6] },
    { atS: 0.32, riseS: 0.01, decayS: 0.05, gain: 1, ringsHz: HISS },
    { atS: 0.4, riseS: 0.03, decayS: 0.06, gain: 0.8, ringsHz: CLOSED_THROAT, voiced: [0.8, 1.9] },
  ],
  laugh: [0, 1, 2].map((beat): Burst => {
    const voiced: Burst['voiced'] = [0.9, 1.15 - 0.08 * beat];
    return {
      atS: 0.22 * beat,
      riseS: 0.04,
      decayS: 0.075,
      gain: 1 - 0.15 * beat,
      ringsHz: OPEN_THROAT,
      voiced,
    };
  }),
  clap: [0, 0.3].map((atS) => ({ atS, riseS: 0.001, decayS: 0.015, gain: 1, ringsHz: [1100, 2100] })),
  knock: [0, 0.18, 0.36].map((atS) => ({ atS, riseS: 0.001, decayS: 0.025, gain: 1, ringsHz: [160, 420] })),
} satisfies Record<string, Burst[]>;

export type WordlessName = keyof typeof SOUNDS;
export const WORDLESS_NAMES = Object.keys(SOUNDS) as WordlessName[];

/** A burst has died away after this many of its decay times. */
const DECAYS = 4;

function lengthS({ riseS, decayS }: Burst): number {
  return riseS + DECAYS * decayS;
}

function addBurst(sound: Float32Array, burst: Burst, pitchHz: number, random: Random): void {
  const [voicedShare, pitch] = burst.voiced ?? [0, 1];
  const rings = burst.ringsHz.map((hz) => biquad('band', hz, 4));
  let cycle = 0;
  for (let i = 0; i < toSamples(lengthS(burst)); i++) {
    const timeS = toSeconds(i);
    const level = timeS < burst.riseS ? timeS / burst.riseS : Math.exp((burst.riseS - timeS) / burst.decayS);
    cycle = (cycle + (pitchHz * pitch * (1 - timeS)) / SAMPLE_RATE_HZ) % 1;
    const source = voicedShare * (2 * cycle - 1) + (1 - voicedShare) * (2 * random() - 1);
    const rung = rings.reduce((sum, ring) => sum + ring(source), 0);
    sound[toSamples(burst.atS) + i]! += 0.5 * burst.gain * level * rung;
  }
}

/** A sound with no words in it, from a person whose voice has this pitch. */
export function synthesizeWordless(name: WordlessName, pitchHz: number): Float32Array {
  const bursts: Burst[] = SOUNDS[name];
  const sound = new Float32Array(
    toSamples(Math.max(...bursts.map((burst) => burst.atS + lengthS(burst)))) + 1,
  );
  const random = randomStream('wordless', name);
  for (const burst of bursts) addBurst(sound, burst, pitchHz, random);
  return sound;
}
