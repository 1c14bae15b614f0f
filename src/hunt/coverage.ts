import type { Sound } from './kinds.ts';
import { EDGE_REACH_S, edgesNear, type Turn } from './turn-map.ts';

const TICK_S = 0.02;
/** Windows of 100, 200 and 300 ms. */
const WIDTHS_TICKS = [5, 10, 15];
const WIDEST_TICKS = Math.max(...WIDTHS_TICKS);
/** How likely a race is to be of each sort. The fussier it is, the more calls it takes to rule out. */
const WEIGHTS = {
  everyTurn: { anyType: 1, oneType: 0.7 },
  oneTurn: { anyType: 0.5, oneType: 0.2 },
};
/** Many agents never notice a short sound, and a turn has room for only one barge-in. */
const WORDS_FACTOR = 2;
const FAR_FROM_EDGES = 0.1;

/** A time axis on which sounds have been tried, such as "coughs, from the start of any reply". */
class Track {
  private readonly counts: Uint16Array;

  constructor(
    private readonly fromS: number,
    toS: number,
  ) {
    this.counts = new Uint16Array(this.tickOf(toS) + 1);
  }

  change(atS: number, by: 1 | -1): void {
    this.counts[this.tickOf(atS)]! += by;
  }

  /** The share, from 0 to 1, of the windows around a moment that no sound has fallen in yet. */
  untriedShare(atS: number): number {
    const [before, after] = [this.clearTicks(atS, -1), this.clearTicks(atS, 1)];
    const shares = WIDTHS_TICKS.map(
      (width) => Math.max(0, Math.min(width, before) + Math.min(width, after) - width) / width,
    );
    return shares.reduce((sum, share) => sum + share) / shares.length;
  }

  private tickOf(atS: number): number {
    return Math.round((atS - this.fromS) / TICK_S);
  }

  private clearTicks(atS: number, step: 1 | -1): number {
    const tick = this.tickOf(atS);
    let count = 0;
    while (count < WIDEST_TICKS && !this.counts[tick + step * count]) count++;
    return count;
  }
}

interface Place {
  track: Track;
  atS: number;
  weight: number;
}

/**
 * Where races could still hide. One may open at the same edge of every turn or in one turn only, and to any sound or
 * to one type, so each sound that is tried counts on a track for each of those.
 */
export class Coverage {
  private readonly tracks = new Map<string, Track>();

  constructor(private readonly turns: readonly Turn[]) {}

  add(sound: Sound): void {
    for (const { track, atS } of this.placesOf(sound)) track.change(atS, 1);
  }

  remove(sound: Sound): void {
    for (const { track, atS } of this.placesOf(sound)) track.change(atS, -1);
  }

  /** How much a sound would rule out. */
  gainOf(sound: Sound): number {
    return this.placesOf(sound).reduce(
      (sum, { track, atS, weight }) => sum + weight * track.untriedShare(atS),
      0,
    );
  }

  private placesOf({ type, turn: index, atS }: Sound): Place[] {
    const turn = this.turns[index]!;
    const edges = edgesNear(turn, atS);
    // An agent that goes deaf shows it only if it is asked something afterwards.
    const isFollowed = type === 'barge_in' || (this.turns[index + 1]?.lengthS ?? 0) > 0;
    const axes = [
      ...(isFollowed ? edges : []).map((edge) => ({
        name: edge.name,
        span: [-EDGE_REACH_S, EDGE_REACH_S] as const,
        atS: atS - edge.atS,
        weights: WEIGHTS.everyTurn,
        // Each edge is as likely to have a race, so a moment near several is worth more.
        share: 1,
      })),
      {
        name: `turn ${index}`,
        span: [0, turn.lengthS] as const,
        atS,
        weights: WEIGHTS.oneTurn,
        share: edges.length > 0 ? 1 : FAR_FROM_EDGES,
      },
    ];
    return axes.flatMap(({ name, span, weights, share, ...time }) => [
      { ...time, track: this.track(name, span), weight: share * weights.anyType },
      {
        ...time,
        track: this.track(`${name} ${type}`, span),
        weight: share * weights.oneType * (type === 'barge_in' ? WORDS_FACTOR : 1),
      },
    ]);
  }

  private track(name: string, [fromS, toS]: readonly [number, number]): Track {
    const track = this.tracks.get(name) ?? new Track(fromS, toS);
    this.tracks.set(name, track);
    return track;
  }
}
