/** The bundled Kokoro voices. A voice hums "mm-hmm" at its pitch. */
export const VOICES = {
  af_heart: { alias: 'female_us_1', accent: 'en-us', pitchHz: 205 },
  af_bella: { alias: 'female_us_2', accent: 'en-us', pitchHz: 208 },
  am_michael: { alias: 'male_us_1', accent: 'en-us', pitchHz: 122 },
  am_fenrir: { alias: 'male_us_2', accent: 'en-us', pitchHz: 157 },
  bf_emma: { alias: 'female_uk_1', accent: 'en', pitchHz: 174 },
  bm_george: { alias: 'male_uk_1', accent: 'en', pitchHz: 150 },
  hf_alpha: { alias: 'female_in_1', accent: 'en-us', pitchHz: 229 },
  hf_beta: { alias: 'female_in_2', accent: 'en-us', pitchHz: 193 },
  hm_omega: { alias: 'male_in_1', accent: 'en-us', pitchHz: 138 },
  hm_psi: { alias: 'male_in_2', accent: 'en-us', pitchHz: 150 },
  ef_dora: { alias: 'female_es_1', accent: 'en-us', pitchHz: 170 },
  em_alex: { alias: 'male_es_1', accent: 'en-us', pitchHz: 131 },
} as const;

export type VoiceId = keyof typeof VOICES;

const VOICE_IDS = Object.keys(VOICES) as VoiceId[];
export const VOICE_NAMES: string[] = [...VOICE_IDS.map((id) => VOICES[id].alias), ...VOICE_IDS];

/** Other languages are spoken with an accent. The Spanish voice has the plainest vowels for them. */
const DEFAULT_VOICES: Record<string, VoiceId> = { en: 'af_heart', hi: 'hf_alpha' };

/** The voice with this id or alias, or the default one for a language. */
export function voiceId(name: string | undefined, language = 'en'): VoiceId {
  const named = VOICE_IDS.find((id) => id === name || VOICES[id].alias === name);
  return named ?? DEFAULT_VOICES[language] ?? 'ef_dora';
}
