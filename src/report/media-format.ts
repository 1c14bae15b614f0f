/** peaks.bin holds two bytes, caller then agent, for each of these. */
export const PEAK_S = 0.01;

/** An MP3 plays this much later than the recording: the encoder's and decoder's 1,105 samples at 16 kHz. */
export const MP3_DELAY_S = 1105 / 16_000;
