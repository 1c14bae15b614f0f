import { formatSeconds } from './text.ts';

export interface MarginScale {
  label: string;
  /** The values between which it is looked for: the easiest on an agent, and the hardest. */
  mild: number;
  harsh: number;
  /** Values are tried and reported to this many decimals. */
  decimals: number;
  /** The least loss since a baseline that is a regression. */
  minEffect: number;
  format(value: number): string;
}

const IN_SECONDS = { decimals: 2, minEffect: 0.1, format: formatSeconds };
const IN_DECIBELS = { decimals: 1, minEffect: 3, format: (value: number) => `${value} dB` };

/** Each is the point at which something that the agent takes in its stride becomes too much for it. */
export const MARGINS = {
  pause_s: { label: 'Longest mid-sentence pause that it allows', mild: 0.2, harsh: 3, ...IN_SECONDS },
  stop_length_s: { label: 'Shortest sound that stops it', mild: 0.04, harsh: 1.2, ...IN_SECONDS },
  stop_level_db: { label: 'Quietest sound that stops it', mild: -40, harsh: 0, ...IN_DECIBELS },
  noise_snr_db: {
    label: 'Signal-to-noise ratio at which it mishears a fact',
    mild: 30,
    harsh: -5,
    ...IN_DECIBELS,
  },
  packet_loss_pct: {
    label: 'Packet loss at which it mishears a fact',
    mild: 1,
    harsh: 60,
    decimals: 1,
    minEffect: 5,
    format: (value: number) => `${value}%`,
  },
  echo_level_db: { label: 'Echo at which it interrupts itself', mild: -50, harsh: 0, ...IN_DECIBELS },
} satisfies Record<string, MarginScale>;

export type MarginName = keyof typeof MARGINS;
export const MARGIN_NAMES = Object.keys(MARGINS) as MarginName[];
