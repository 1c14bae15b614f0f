import { finishSpeech, makeClip, trimSilence } from '../audio/clip.ts';
import { keypadTones } from '../audio/keypad.ts';
import { dbToPower } from '../audio/level.ts';
import { isBedName, synthesizeBed } from '../audio/noise-beds.ts';
import { concat, toFloat, toInt16 } from '../audio/pcm.ts';
import { synthesizeWordless, type WordlessName } from '../audio/wordless.ts';
import { type Clip, type Sound, soundKey } from '../core/plan.ts';
import { toSamples } from '../core/time.ts';
import { VOICES, type VoiceId, voiceId } from '../core/voices.ts';
import type { Scenario } from '../scenario/resolve-scenario.ts';
import type { CallerVoice } from '../speech/caller-voice.ts';
import type { ClipCache } from '../speech/clip-cache.ts';

/** Raise this when a bed would come out as other samples. */
const BED_VERSION = 1;

interface Speaker {
  voice: VoiceId;
  rate: number;
  language: string;
  isDefault: boolean;
}

/** Renders each distinct sound of a run once. */
export class Studio {
  private readonly clips = new Map<unknown, Promise<Clip>>();

  constructor(
    private readonly voice: CallerVoice,
    private readonly cache: ClipCache,
  ) {}

  async clip(sound: Sound, scenario: Scenario, defaultVoice: string | undefined): Promise<Clip> {
    const { gain_db = 0, length_s, ...whole } = sound;
    const clip = await this.whole(whole, scenario, defaultVoice);
    if (gain_db === 0 && length_s === undefined) return clip;
    const kept = clip.samples.subarray(0, length_s && toSamples(length_s));
    return makeClip(toInt16(toFloat(kept), Math.sqrt(dbToPower(gain_db))));
  }

  private whole(
    sound: Sound,
    { audio, caller, language }: Scenario,
    defaultVoice: string | undefined,
  ): Promise<Clip> {
    const { bed, press } = sound;
    if (bed !== undefined && isBedName(bed)) {
      return this.once(bed, () => this.cache.get(['bed', BED_VERSION, bed], () => synthesizeBed(bed)));
    }
    const file = audio.get(sound.audio ?? '');
    if (file) return this.once(file, async () => trimSilence(file));
    if (press) return this.once(soundKey(sound), async () => trimSilence(keypadTones(press)));
    const named = sound.voice ?? caller.voice;
    const voice = voiceId(named ?? defaultVoice, language);
    const speaker = {
      voice,
      rate: sound.rate ?? caller.speaking_rate,
      language,
      isDefault: named === undefined,
    };
    return this.once(JSON.stringify([soundKey(sound), speaker]), () => this.perform(sound, speaker));
  }

  private async perform(
    { say = '', wordless, pauses = [] }: Sound,
    { voice, rate, language, isDefault }: Speaker,
  ): Promise<Int16Array> {
    if (wordless) return finishSpeech(synthesizeWordless(wordless as WordlessName, VOICES[voice].pitchHz));
    const speak = (text: string) => this.voice.speak(text, voice, rate, language, isDefault);
    const pieces: Int16Array[] = [];
    let from = 0;
    for (const { at, duration_s } of pauses) {
      // A comma keeps the voice up, as that of somebody who has more to say.
      const part = `${say.slice(from, at).replace(/[\s,]+$/, '')},`.replace(/([.?!]),$/, '$1');
      pieces.push(await speak(part), new Int16Array(toSamples(duration_s)));
      from = at;
    }
    return concat([...pieces, await speak(say.slice(from))]);
  }

  private once(key: unknown, render: () => Promise<Int16Array>): Promise<Clip> {
    const clip = this.clips.get(key) ?? render().then(makeClip);
    this.clips.set(key, clip);
    return clip;
  }
}
