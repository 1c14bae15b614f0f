// Two people, one of whom speaks over the other, each heard a little by the other's microphone.
import { concat, interleave, toFloat, toInt16 } from '../dist/src/audio/pcm.js';
import { between, pick, randomStream } from '../dist/src/core/random.js';
import { audibleRange, loadVoices, speakAll } from './voices.js';

const RATE_HZ = 16_000;
const CLIP_S = 9;
const BACKCHANNELS = ['Yeah.', 'Okay.', 'Right.', 'mm-hmm', 'I see.'];
const LISTENERS = ['af_bella', 'hm_omega', 'em_alex'];
const REFLECTIONS = 40;

const quiet = (seconds) => new Int16Array(Math.round(seconds * RATE_HZ));
const gainOf = (db) => 10 ** (db / 20);

/** A voice as the other microphone gets it: late, and with a room's reflections. */
function leaked(voice, { gainDb, delayS, ringS }, random) {
  const heard = new Float32Array(voice.length);
  for (let tap = 0; tap <= REFLECTIONS; tap++) {
    const lateS = tap === 0 ? 0 : between(random, 0.003, ringS);
    const gain =
      gainOf(gainDb) * (tap === 0 ? 0.8 : pick(random, [-0.3, 0.3]) * gainOf((-40 * lateS) / ringS));
    const shift = Math.round((delayS + lateS) * RATE_HZ);
    for (let i = shift; i < heard.length; i++) heard[i] += gain * voice[i - shift];
  }
  return heard;
}

function recorded(left, right, random) {
  const isLine = random() < 0.3;
  const voices = [left, right].map((side) => {
    const gain = gainOf(between(random, -10, 0));
    return toFloat(concat([side, quiet(CLIP_S)]).subarray(0, CLIP_S * RATE_HZ)).map(
      (sample) => sample * gain,
    );
  });
  const [caller, agent] = voices.map((own, side) => {
    const path = isLine
      ? { delayS: between(random, 0.08, 0.4), ringS: 0.03 }
      : { delayS: between(random, 0.002, 0.01), ringS: between(random, 0.15, 0.4) };
    const bleed = leaked(voices[1 - side], { ...path, gainDb: between(random, -30, -15) }, random);
    return toInt16(own.map((sample, i) => sample + bleed[i] + gainOf(-60) * (random() - 0.5)));
  });
  return interleave(caller, agent);
}

/** Each has its stereo samples, and `kind` and `at_s` as a labels.json gives them. */
export async function overlapCases(count, seed) {
  const voices = await loadVoices();
  const short = await speakAll(LISTENERS.flatMap((voice) => BACKCHANNELS.map((text) => ({ voice, text }))));
  return Array.from({ length: count }, (_, index) => {
    const random = randomStream('overlaps', seed, index);
    const holder = pick(random, Object.keys(voices));
    const first = Math.floor(random() * voices[holder].length);
    const sentences = [...voices[holder].slice(first), ...voices[holder]];
    const floor = concat([
      quiet(0.3),
      ...sentences.flatMap((sentence) => [sentence, quiet(between(random, 0.15, 0.4))]),
    ]);
    const atS = between(random, 2.5, 4);
    if (index % 2 === 0) {
      const sound = pick(random, short);
      const stereo = recorded(concat([quiet(atS), sound.slice(...audibleRange(sound))]), floor, random);
      return { stereo, kind: 'backchannel', at_s: atS };
    }
    const taker = pick(
      random,
      Object.keys(voices).filter((voice) => voice !== holder),
    );
    const cutShort = floor.subarray(0, Math.round((atS + between(random, 0.7, 1.2)) * RATE_HZ));
    const stereo = recorded(concat([quiet(atS), pick(random, voices[taker])]), cutShort, random);
    return { stereo, kind: 'interruption', at_s: atS };
  });
}
