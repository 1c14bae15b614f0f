/** Half the amplitude of one frequency in 16 kHz audio. */
export function strengthAt(samples, hz) {
  const along = (wave) =>
    samples.reduce((sum, sample, i) => sum + sample * wave((2 * Math.PI * hz * i) / 16_000), 0);
  return Math.hypot(along(Math.sin), along(Math.cos)) / samples.length;
}
