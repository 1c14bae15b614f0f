import { biquad, type Filter } from './biquad.ts';
import { decodeMuLaw, encodeMuLaw } from './mu-law.ts';
import { toInt16 } from './pcm.ts';

const BAND_HZ = { low: 300, high: 3400 };
/** The stages of an eighth-order Butterworth filter. */
const STAGE_QS = [0.51, 0.6, 0.9, 2.56];

function chain(stages: readonly Filter[]): Filter {
  return (sample) => stages.reduce((value, stage) => stage(value), sample);
}

function lowPassStages(): Filter[] {
  return STAGE_QS.map((q) => biquad('low', BAND_HZ.high, q));
}

/** What a phone network does to one direction of a call: 300 to 3400 Hz, 8 kHz and G.711. It adds under 1 ms. */
export function phoneLine(): (audio: Float32Array) => void {
  const sending = chain([biquad('high', BAND_HZ.low), ...lowPassStages()]);
  const receiving = chain(lowPassStages());
  return (audio) => {
    const narrow = audio.map(sending).filter((_, i) => i % 2 === 0);
    const carried = decodeMuLaw(encodeMuLaw(toInt16(narrow)));
    for (let i = 0; i < audio.length; i++) audio[i] = receiving(i % 2 === 0 ? carried[i / 2]! / 16_384 : 0);
  };
}
