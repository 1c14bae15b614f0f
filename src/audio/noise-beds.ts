import { between, type Random, randomStream } from '../core/random.ts';
import { SAMPLE_RATE_HZ, toSamples, toSeconds } from '../core/time.ts';
import { biquad } from './biquad.ts';
import { dbToPower } from './level.ts';
import { toInt16 } from './pcm.ts';

const BED_S = 12;
const BED_SAMPLES = toSamples(BED_S);
const BED_LEVEL_DB = -28;

/** Called once per sample, in order, with the time in seconds. */
type Source = (timeS: number) => number;
type Layer = [source: Source, levelDb: number];

function hiss(random: Random, lowHz: number, highHz: number): Source {
  const high = biquad('high', lowHz);
  const low = biquad('low', highHz);
  return () => low(high(2 * random() - 1));
}

/** A slow rise and fall that repeats a whole number of times, so the bed loops without a jump. */
function swelling(random: Random, source: Source, cycles: number, depth: number): Source {
  const phase = 2 * Math.PI * random();
  return (timeS) => source(timeS) * (1 + depth * Math.sin(phase + (2 * Math.PI * cycles * timeS) / BED_S));
}

function drone(fundamentalHz: number, harmonics: readonly number[]): Source {
  return (timeS) =>
    harmonics.reduce(
      (sum, gain, n) => sum + gain * Math.sin(2 * Math.PI * fundamentalHz * (n + 1) * timeS),
      0,
    );
}

/** Short rings at random moments: cups when they are long and sharp, keys when short and dull. */
function knocks(random: Random, perSecond: number, ringHz: number, q: number): Source {
  const rings = [1, 1.37, 1.9].map((ratio) => biquad('band', ringHz * ratio, q));
  return () => {
    const strike = random() < perSecond / SAMPLE_RATE_HZ ? between(random, 0.4, 1) : 0;
    return rings.reduce((sum, ring) => sum + ring(strike), 0);
  };
}

/** A distant talker with no words: pulses at a voice's pitch, through vowels that change by the syllable. */
function murmur(random: Random): Source {
  const pitchHz = between(random, 95, 230);
  let syllable = { startS: 0, lengthS: 0, gain: 0, pitchHz, vowel: [biquad('band', 500)] };
  let cycle = 0;
  return (timeS) => {
    if (timeS >= syllable.startS + syllable.lengthS) {
      syllable = {
        startS: timeS,
        lengthS: between(random, 0.12, 0.3),
        gain: random() < 0.2 ? 0 : between(random, 0.5, 1),
        pitchHz: pitchHz * between(random, 0.88, 1.15),
        vowel: [biquad('band', between(random, 300, 800), 4), biquad('band', between(random, 900, 2300), 6)],
      };
    }
    cycle = (cycle + syllable.pitchHz / SAMPLE_RATE_HZ) % 1;
    const voiced = syllable.vowel.reduce((sum, formant) => sum + formant(cycle - 0.5), 0);
    return voiced * syllable.gain * Math.sin((Math.PI * (timeS - syllable.startS)) / syllable.lengthS);
  };
}

const BEDS = {
  street: (random) => [
    [swelling(random, hiss(random, 70, 400), 2, 0.3), 0],
    [swelling(random, hiss(random, 400, 2500), 3, 0.6), -3],
    [hiss(random, 2000, 6000), -16],
  ],
  cafe: (random) => [
    ...Array.from({ length: 8 }, (): Layer => [murmur(random), -9]),
    [hiss(random, 100, 1500), -6],
    [knocks(random, 0.8, 2700, 250), -17],
  ],
  car: (random) => [
    [swelling(random, hiss(random, 60, 250), 1, 0.15), 0],
    [drone(45, [0.3, 1, 0.5, 0.4]), -6],
    [hiss(random, 300, 1800), -9],
  ],
  office: (random) => [
    [hiss(random, 80, 900), 0],
    [hiss(random, 900, 5000), -12],
    [murmur(random), -10],
    [knocks(random, 5, 1800, 10), -12],
  ],
  wind: (random) => [
    [swelling(random, swelling(random, hiss(random, 60, 300), 4, 0.5), 11, 0.3), 0],
    [swelling(random, hiss(random, 400, 1400), 3, 0.7), -9],
  ],
  hum: (random) => [
    [drone(60, [0.6, 1, 0.7, 0.3, 0.35, 0.15, 0.2]), 0],
    [hiss(random, 200, 5000), -20],
  ],
} satisfies Record<string, (random: Random) => Layer[]>;

export type BedName = keyof typeof BEDS;
export const BED_NAMES = Object.keys(BEDS) as BedName[];

export function isBedName(name: string): name is BedName {
  return Object.hasOwn(BEDS, name);
}

function gainFor(samples: Float32Array, levelDb: number): number {
  const power = samples.reduce((sum, sample) => sum + sample * sample, 0) / samples.length;
  return Math.sqrt(dbToPower(levelDb) / power);
}

/** A loop that is always the same for a name. A call's seed chooses where in it to begin. */
export function synthesizeBed(name: BedName): Int16Array {
  const bed = new Float32Array(BED_SAMPLES);
  const layers: Layer[] = BEDS[name](randomStream('bed', name));
  for (const [source, levelDb] of layers) {
    const layer = bed.map((_, i) => source(toSeconds(i)));
    const gain = gainFor(layer, levelDb);
    for (let i = 0; i < BED_SAMPLES; i++) bed[i]! += layer[i]! * gain;
  }
  return toInt16(bed, gainFor(bed, BED_LEVEL_DB));
}
