import seedrandom from 'seedrandom';

/** Uniform in [0, 1). */
export type Random = () => number;

/** One stream per name, so drawing more from one never shifts another. */
export function randomStream(...name: (string | number)[]): Random {
  return seedrandom.alea(JSON.stringify(name));
}

export function between(random: Random, low: number, high: number): number {
  return low + random() * (high - low);
}

export function pick<T>(random: Random, choices: readonly T[]): T {
  return choices[Math.floor(random() * choices.length)]!;
}
