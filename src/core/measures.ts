import { formatSeconds, percent } from './text.ts';

export interface Measure {
  label: string;
  format(value: number): string;
  /** The least change for the worse that can be a regression. */
  minEffect: number;
  /** The names under which `min_effect` sets that. The first that is given counts. */
  settings: string[];
  higherIsBetter?: boolean;
  /** Whether it is a count or a rate, so that calls which all agree still say little about its spread. */
  isCoarse?: boolean;
}

function counted(label: string, setting: string): Measure {
  return {
    label,
    format: (count) => `${count.toFixed(1)} a call`,
    minEffect: 0.1,
    settings: [setting],
    isCoarse: true,
  };
}

function rate(label: string, setting: string): Measure {
  return {
    label,
    format: percent,
    minEffect: 0.05,
    settings: [setting],
    higherIsBetter: true,
    isCoarse: true,
  };
}

/** What a run is compared with its baseline on. */
export const MEASURES: Record<string, Measure> = {
  response_latency_s: {
    label: 'reply latency',
    format: formatSeconds,
    minEffect: 0.1,
    settings: ['response_latency_p50_s', 'response_latency_p95_s'],
  },
  time_to_yield_s: {
    label: 'time to yield',
    format: formatSeconds,
    minEffect: 0.1,
    settings: ['time_to_yield_p95_s'],
  },
  talk_over_ratio: { label: 'talk-over', format: percent, minEffect: 0.02, settings: ['talk_over_ratio'] },
  silence_reprompt_s: {
    label: 'time to check in',
    format: formatSeconds,
    minEffect: 1,
    settings: ['silence_reprompt_s'],
  },
  false_yields: counted('false yields', 'false_yields'),
  unanswered_turns: counted('unanswered turns', 'unanswered_turns'),
  cut_offs: counted('cut-offs', 'cut_offs'),
  spurious_replies: counted('spurious replies', 'spurious_replies'),
  repeats: counted('repeats', 'repeats'),
  policy_violations: counted('forbidden phrases', 'policy_violations'),
  task_success_rate: rate('task success', 'task_success_rate'),
  entity_fidelity: rate('facts said right', 'entity_fidelity'),
};

/** The last two are callback-voice's, and set nothing here. */
export const MIN_EFFECT_NAMES = [
  ...Object.values(MEASURES).flatMap(({ settings }) => settings),
  'call_pass_rate',
  'rules_not_checked',
];
