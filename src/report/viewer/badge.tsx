import type { JSX } from 'preact';
import type { Verdict } from '../../core/results.ts';
import { VERDICT_LABELS } from '../wording.ts';

export function Badge({ verdict }: { verdict: Verdict }): JSX.Element {
  return <span class={`badge ${verdict}`}>{VERDICT_LABELS[verdict]}</span>;
}
