// The voices of the agent with known delays. Keep them apart from any clips that the detector is tuned on.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { loadSpeech } from '../dist/agents/restaurant/speech.js';
import { concat } from '../dist/src/audio/pcm.js';
import { VOICES } from '../dist/src/core/voices.js';
import { CallerVoice } from '../dist/src/speech/caller-voice.js';
import { ClipCache } from '../dist/src/speech/clip-cache.js';
import { modelPaths } from '../dist/src/speech/models.js';
import { Worker } from '../dist/src/speech/worker.js';
import { REPOSITORY } from '../test/support/cli.js';

const CACHE_DIR = join(REPOSITORY, '.callback', 'cache');
const GUEST_DIR = join(REPOSITORY, 'bench', 'kokoro-voices');
const SENTENCES = [
  'Absolutely, there is a direct flight to Lisbon on Thursday at half past six.',
  'The pharmacy has your prescription ready and it closes at eight tonight.',
  'Seven rooms are still free for that weekend if you book before Friday.',
  'We sent the replacement part yesterday and it should reach you by Monday.',
  'Keep the reference number handy in case you need to call us back.',
];
// Debian's asterisk-core-sounds-en-g722, decoded with ffmpeg.
const HUMAN_DIR = '/usr/share/asterisk/sounds/en';
const HUMAN_PROMPTS = [
  'agent-incorrect',
  'conf-onlyone',
  'vm-reenterpassword',
  'queue-youarenext',
  'vm-mismatch',
];

/** A clip's truth: it begins and ends with its first and last sample over 1% of its peak. */
export function audibleRange(samples, until = samples.length) {
  const peak = samples.reduce((highest, sample) => Math.max(highest, Math.abs(sample)), 0);
  const isAudible = (sample) => Math.abs(sample) > peak / 100;
  return [samples.findIndex(isAudible), samples.subarray(0, until).findLastIndex(isAudible) + 1];
}

function humanClip(prompt) {
  const bytes = execFileSync('ffmpeg', [
    '-v',
    'error',
    '-i',
    join(HUMAN_DIR, `${prompt}.g722`),
    '-f',
    's16le',
    '-',
  ]);
  return new Int16Array(Uint8Array.from(bytes).buffer);
}

const humanSymbols = new Map();

/** The letters and digits of a read-back, one recording after another as a phone system plays them. */
function humanReadBack({ value, text }) {
  const pieces = [...value].flatMap((symbol) => {
    const digit = symbol === '0' && /\boh\b/.test(text) ? 'oh' : symbol;
    const prompt = /\d/.test(symbol) ? `digits/${digit}` : `letters/${symbol.toLowerCase()}`;
    humanSymbols.set(prompt, humanSymbols.get(prompt) ?? humanClip(prompt));
    return humanSymbols.get(prompt);
  });
  return concat(pieces);
}

/** Kokoro voices that the package does not have, so that nothing in it was tuned on them. */
class GuestVoices {
  worker = new Worker('src/speech/workers/kokoro.js');

  speak(text, voice) {
    const stylePath = join(GUEST_DIR, `${voice}.bin`);
    const task = { paths: modelPaths('kokoro', process.env), stylePath, rate: 1, text };
    const accent = voice.startsWith('b') ? 'en' : 'en-us';
    return new ClipCache(CACHE_DIR).get(['guest', voice, text], () =>
      this.worker.run('speak', { ...task, accent }),
    );
  }
}

/** A clip for each `{voice, text}`. The human voice can only spell a `value`. */
export async function speakAll(cases) {
  if (!existsSync(HUMAN_DIR))
    throw new Error("This benchmark needs Debian's asterisk-core-sounds-en-g722 and ffmpeg.");
  const options = { env: process.env };
  const kokoro = new CallerVoice(new ClipCache(CACHE_DIR), options);
  const needsPiper = cases.some(({ voice }) => voice === 'piper');
  const piper = needsPiper ? await loadSpeech(CACHE_DIR, options, console.error) : undefined;
  const guests = new GuestVoices();
  const speak = (one) => {
    if (one.voice === 'human') return humanReadBack(one);
    if (one.voice === 'piper') return piper.speak(one.text);
    return (one.voice in VOICES ? kokoro : guests).speak(one.text, one.voice, 1);
  };
  const clips = [];
  for (const one of cases) clips.push(await speak(one));
  await Promise.all([kokoro.close(), piper?.close(), guests.worker.close()]);
  return clips;
}

/** Clips at 16 kHz, by voice. */
export async function loadVoices() {
  const options = { env: process.env };
  const voices = {};
  const kokoro = new CallerVoice(new ClipCache(CACHE_DIR), options);
  for (const id of ['af_bella', 'hf_beta', 'hm_omega', 'em_alex']) {
    voices[id] = await Promise.all(SENTENCES.map((sentence) => kokoro.speak(sentence, id, 1)));
  }
  const piper = await loadSpeech(CACHE_DIR, options, console.error);
  voices.piper = await Promise.all(SENTENCES.map((sentence) => piper.speak(sentence)));
  await Promise.all([kokoro.close(), piper.close()]);
  if (existsSync(HUMAN_DIR)) voices.human = HUMAN_PROMPTS.map(humanClip);
  const trimmed = (clips) => clips.map((clip) => clip.slice(...audibleRange(clip)));
  return Object.fromEntries(Object.entries(voices).map(([name, clips]) => [name, trimmed(clips)]));
}
