import { makeProject } from './cli.js';
import { KNOWN_SPEECH_WAV } from './known-speech.js';

export const LINE = { audio: 'line.wav' };
export const BARGE_IN = { barge_in: { on: 'agent_turn', turn: 2, after_s: 0.5, ...LINE } };

/** A project whose callers play a recording, so that it needs no synthesis. */
export function liveProject(files = {}) {
  return makeProject({
    'line.wav': KNOWN_SPEECH_WAV,
    'scenarios/one.yaml': { caller: { script: [LINE] } },
    ...files,
  });
}
