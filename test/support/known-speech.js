import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { concat } from '../../dist/src/audio/pcm.js';
import { ownWavSamples } from '../../dist/src/audio/wav.js';
import { REPOSITORY } from './cli.js';

/** "A table for two, please.", about 1.4 s. It gives tests real speech with no synthesis. */
export const KNOWN_SPEECH_WAV = readFileSync(join(REPOSITORY, 'models', 'known-speech.wav'));
export const KNOWN_SPEECH = ownWavSamples(KNOWN_SPEECH_WAV);

export function repeated(times) {
  return concat(Array(times).fill(KNOWN_SPEECH));
}
