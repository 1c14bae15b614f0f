import { SAMPLE_RATE_HZ, toSamples } from '../core/time.ts';

const ROWS = ['123A', '456B', '789C', '*0#D'];
const ROW_HZ = [697, 770, 852, 941];
const COLUMN_HZ = [1209, 1336, 1477, 1633];
/** Each of a key's two tones, with full scale as 1: about the level of speech. */
const AMPLITUDE = 0.1;

export const KEY_DOWN_S = 0.12;
export const KEY_GAP_S = 0.08;

/** When a key is released, from the start of the first. */
export function keyReleasedS(index: number): number {
  return index * (KEY_DOWN_S + KEY_GAP_S) + KEY_DOWN_S;
}

/** The sound of keys being pressed in turn (ITU-T Q.23). */
export function keypadTones(keys: string): Int16Array {
  const samples = new Int16Array(toSamples(keyReleasedS(keys.length - 1)));
  for (const [index, key] of [...keys].entries()) {
    const row = ROWS.findIndex((inRow) => inRow.includes(key));
    const [lowHz, highHz] = [ROW_HZ[row]!, COLUMN_HZ[ROWS[row]!.indexOf(key)]!];
    const start = toSamples(keyReleasedS(index) - KEY_DOWN_S);
    for (let i = 0; i < toSamples(KEY_DOWN_S); i++) {
      const phase = (2 * Math.PI * i) / SAMPLE_RATE_HZ;
      samples[start + i] = 32_768 * AMPLITUDE * (Math.sin(lowHz * phase) + Math.sin(highHz * phase));
    }
  }
  return samples;
}
