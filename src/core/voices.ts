/** The bundled Kokoro voices. A voice hums "mm-hmm" at its pitch. */
export const VOICES = {
  af_heart: { alias: 'female_us_1', accent: 'en-us', pitchHz: 190 },
  af_bella: { alias: 'female_us_2', accent: 'en-us', pitchHz: 190 },
  am_michael: { alias: 'male_us_1', accent: 'en-us', pitchHz: 112 },
  am_fenrir: { alias: 'male_us_2', accent: 'en-us', pitchHz: 130 },
  bf_emma: { alias: 'female_uk_1', accent: 'en', pitchHz: 175 },
  bm_george: { alias: 'male_uk_1', accent: 'en', pitchHz: 130 },
  hf_alpha: { alias: 'female_in_1', accent: 'en-us', pitchHz: 200 },
  hf_beta: { alias: 'female_in_2', accent: 'en-us', pitchHz: 180 },
  hm_omega: { alias: 'male_in_1', accent: 'en-us', pitchHz: 125 },
  hm_psi: { alias: 'male_in_2', accent: 'en-us', pitchHz: 125 },
  ef_dora: { alias: 'female_es_1', accent: 'en-us', pitchHz: 175 },
  em_alex: { alias: 'male_es_1', accent: 'en-us', pitchHz: 130 },
} as const;

export type VoiceId = keyof typeof VOICES;

const VOICE_IDS = Object.keys(VOICES) as VoiceId[];
export const VOICE_NAMES: string[] = [...VOICE_IDS.map((id) => VOICES[id].alias), ...VOICE_IDS];

/** The voice with this id or alias, or the default one. */
export function voiceId(name: string | undefined): VoiceId {
  return VOICE_IDS.find((id) => id === name || VOICES[id].alias === name) ?? 'af_heart';
}
