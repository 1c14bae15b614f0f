import type { JSX } from 'preact';
import type { CallResult, DisturbanceResult, Finding } from '../../core/results.ts';
import { formatSeconds } from '../../core/text.ts';
import type { Scale } from './zoom.ts';

const TICK_STEPS_S = [0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600];
const TICK_PX = 70;
const PIN_PX = 22;
const LETTER_PX = 6.5;
const LATENCY_LABEL_PX = 42;
const MAX_ROWS = 3;

export function placed(
  { pxPerS }: Pick<Scale, 'pxPerS'>,
  startS: number,
  endS?: number,
): Record<string, string> {
  const left = `${startS * pxPerS}px`;
  return endS === undefined ? { left } : { left, width: `${(endS - startS) * pxPerS}px` };
}

/** Such as "1:07.25". */
export function clock(timeS: number, decimals: number): string {
  const rounded = Number(timeS.toFixed(decimals));
  return `${Math.floor(rounded / 60)}:${(rounded % 60).toFixed(decimals).padStart(decimals > 0 ? 3 + decimals : 2, '0')}`;
}

interface Stacked<Item> {
  item: Item;
  row: number;
  /** Whether no row had room for it, so that it lies over another. */
  isCrowded: boolean;
}

/** Puts each item on the first row where it has room. `reachOf` gives the times that it covers on the screen. */
function stack<Item>(items: readonly Item[], reachOf: (item: Item) => [number, number]): Stacked<Item>[] {
  const freeFromS: number[] = Array(MAX_ROWS).fill(Number.NEGATIVE_INFINITY);
  return items
    .toSorted((a, b) => reachOf(a)[0] - reachOf(b)[0])
    .map((item) => {
      const [startS, endS] = reachOf(item);
      const row = freeFromS.findIndex((freeS) => freeS <= startS);
      if (row >= 0) freeFromS[row] = endS;
      return { item, row: Math.max(0, row), isCrowded: row < 0 };
    });
}

function rowCountOf(stacked: readonly Stacked<unknown>[]): number {
  return stacked.reduce((count, { row }) => Math.max(count, row + 1), 0);
}

interface PinProps {
  scale: Scale;
  findings: Finding[];
  selected: Finding | undefined;
  onFinding(finding: Finding): void;
}

export function Pins({ scale, findings, selected, onFinding }: PinProps): JSX.Element {
  const pinned = findings.filter(({ verdict }) => verdict !== 'note');
  const stacked = stack(pinned, ({ at_s }) => [at_s, at_s + PIN_PX / scale.pxPerS]);
  return (
    <div class="lane" style={{ height: `${8 + PIN_PX * rowCountOf(stacked)}px` }}>
      {stacked.map(({ item: finding, row }) => (
        <button
          type="button"
          key={finding}
          class={`pin ${finding.verdict}`}
          style={{ ...placed(scale, finding.at_s), bottom: `${4 + PIN_PX * row}px` }}
          title={finding.message}
          aria-label={`${finding.check} at ${formatSeconds(finding.at_s)}`}
          aria-current={finding === selected}
          onClick={() => onFinding(finding)}
        />
      ))}
    </div>
  );
}

function labelOf({ id, type, landed, outcome }: DisturbanceResult, { transport }: CallResult): string {
  const how = landed || transport.name === 'recording' ? outcome : 'did not land';
  const name = type === 'custom' ? id : type;
  return (how ? `${name}: ${how}` : name).replaceAll('_', ' ');
}

export function ChaosLanes({ scale, call }: { scale: Scale; call: CallResult }): JSX.Element {
  const acted = call.disturbances.filter(({ at_s }) => at_s !== null);
  const labelS = (one: DisturbanceResult): number => (LETTER_PX * labelOf(one, call).length) / scale.pxPerS;
  const stacked = stack(acted, (one) => [one.at_s!, Math.max(one.end_s!, one.at_s! + labelS(one))]);
  return (
    <div class="lane" style={{ height: `${PIN_PX * rowCountOf(stacked)}px` }}>
      {stacked.map(({ item, row, isCrowded }) => (
        <div
          key={item}
          class={item.landed ? 'marker' : 'marker missed'}
          style={{ ...placed(scale, item.at_s!, item.end_s!), bottom: `${2 + PIN_PX * row}px` }}
          title={[labelOf(item, call), item.reason].filter(Boolean).join('. ')}
        >
          {!isCrowded && <span>{labelOf(item, call)}</span>}
        </div>
      ))}
    </div>
  );
}

export function ReplyLane({
  scale,
  call,
  limitS = Number.POSITIVE_INFINITY,
}: {
  scale: Scale;
  call: CallResult;
  limitS?: number;
}): JSX.Element {
  const stacked = stack(call.replies, ({ at_s }) => [at_s, at_s + LATENCY_LABEL_PX / scale.pxPerS]);
  return (
    <div class="lane">
      {stacked.map(({ item: { at_s, latency_s, held_s }, row, isCrowded }) => (
        <div
          key={at_s}
          class={`latency ${latency_s > limitS ? 'fail' : 'pass'}`}
          style={placed(scale, at_s + held_s, at_s + held_s + latency_s)}
          title={`A reply after ${formatSeconds(latency_s)}`}
        >
          {row === 0 && !isCrowded && formatSeconds(latency_s)}
        </div>
      ))}
    </div>
  );
}

export function Axis({ scale }: { scale: Scale }): JSX.Element {
  const { pxPerS, view } = scale;
  const stepS = TICK_STEPS_S.find((step) => step * pxPerS >= TICK_PX) ?? TICK_STEPS_S.at(-1)!;
  const first = Math.floor(view.start_s / stepS);
  const ticksS = Array.from(
    { length: Math.ceil((view.end_s - TICK_PX / 2 / pxPerS) / stepS) - first },
    (_, i) => (first + i) * stepS,
  );
  return (
    <div class="lane axis">
      {ticksS.map((tickS) => (
        <div key={tickS} style={placed(scale, tickS)}>
          {clock(tickS, stepS < 1 ? 1 : 0)}
        </div>
      ))}
    </div>
  );
}
