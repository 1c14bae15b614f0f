import type { CallResult, Finding } from '../../core/results.ts';
import type { RunData } from './data.ts';

const VIEWS = ['hunt', 'load', 'call', 'review', 'latency'] as const;
export type View = (typeof VIEWS)[number];

/** The first is the one that the page opens on. */
export function viewsOf({ results }: RunData): View[] {
  return VIEWS.filter((name) => (name === 'hunt' || name === 'load' ? results[name] : true));
}

const FILTER_NAMES = ['verdict', 'scenario', 'check'] as const;
/** An empty one lets everything through. */
export type Filters = Record<(typeof FILTER_NAMES)[number], string>;

/** A moment is played from a little before it, so that it can be heard coming. */
export const LEAD_IN_S = 1;
const SAME_TIME_S = 0.011;

/** What the user has gone to. Each new one moves the playhead. */
export interface Cue {
  call: CallResult;
  finding?: Finding;
  atS: number;
  /** The page itself never starts the sound. */
  plays?: boolean;
  untilS?: number;
}

export interface Place {
  view: View;
  filters: Filters;
  cue: Cue;
}

export function cueAt(call: CallResult, finding?: Finding): Cue {
  return { call, finding, atS: Math.max(0, (finding?.at_s ?? 0) - LEAD_IN_S) };
}

export function lets({ verdict, scenario, check }: Filters, call: CallResult, run: RunData): boolean {
  const hasCheck = !check || run.findingsOf(call).some((finding) => finding.check === check);
  return hasCheck && (!verdict || call.verdict === verdict) && (!scenario || call.scenario === scenario);
}

export function momentsUnder(filters: Filters, run: RunData): RunData['moments'] {
  return run.moments.filter(
    ({ call, finding }) => (!filters.check || finding.check === filters.check) && lets(filters, call, run),
  );
}

/** The gravest finding that some filters let through, or else their first call that did not pass. */
export function firstCue(filters: Filters, run: RunData): Cue | undefined {
  const [moment] = momentsUnder(filters, run);
  if (moment) return cueAt(moment.call, moment.finding);
  const calls = run.results.calls.filter((call) => lets(filters, call, run));
  const call = calls.find(({ verdict }) => verdict !== 'pass') ?? calls[0];
  return call && cueAt(call);
}

/** A call at its gravest finding. */
export function cueFor(call: CallResult, filters: Filters, run: RunData): Cue {
  return cueAt(call, momentsUnder(filters, run).find((moment) => moment.call === call)?.finding);
}

/** A link that names nothing in this run opens it as no link does. */
export function placeIn(hash: string, run: RunData): Place {
  const fields = new URLSearchParams(hash.slice(1));
  const filters = Object.fromEntries(FILTER_NAMES.map((name) => [name, fields.get(name) ?? ''])) as Filters;
  const call = run.results.calls.find(({ id }) => id === fields.get('call'));
  const views = viewsOf(run);
  const view = views.find((name) => name === fields.get('view')) ?? (call ? 'call' : views[0]!);
  if (!call) return { view, filters, cue: firstCue(filters, run) ?? cueAt(run.results.calls[0]!) };
  const atS = Number.parseFloat(fields.get('t') ?? '');
  if (Number.isNaN(atS)) return { view, filters, cue: cueFor(call, filters, run) };
  const finding = run
    .findingsOf(call)
    .find(({ at_s, end_s }) => atS > at_s - LEAD_IN_S - SAME_TIME_S && atS <= end_s);
  return { view, filters, cue: { call, finding, atS } };
}

export function hashOf({ view, filters, cue }: Place, timeS: number): string {
  const fields = { call: cue.call.id, t: timeS.toFixed(2), view: view === 'call' ? '' : view, ...filters };
  return `#${new URLSearchParams(Object.entries(fields).filter(([, value]) => value !== ''))}`;
}
