import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { chirpDelayS, chirpTrain } from '../../src/audio/chirps.ts';
import { Mix } from '../../src/audio/mix.ts';
import { decodeMuLaw, encodeMuLaw } from '../../src/audio/mu-law.ts';
import { concat } from '../../src/audio/pcm.ts';
import { TrackClock } from '../../src/transports/livekit/track-clock.ts';
import { repeated } from '../support/known-speech.js';

const SEEDED = { seed: 4, numRuns: 100 };
const FRAME = 320;

it('puts each frame of a track where it was played, however late it is read', async () => {
  const stalls = fc.array(fc.record({ frame: fc.integer({ min: 20, max: 180 }), ms: fc.nat(400) }), {
    maxLength: 5,
  });
  await fc.assert(
    fc.property(stalls, fc.nat(200), (later, firstStallMs) => {
      const [clock, mix] = [new TrackClock(), new Mix()];
      let arrivalMs = firstStallMs;
      for (let frame = 0; frame < 200; frame++) {
        const stallMs = later.find((stall) => stall.frame === frame)?.ms ?? 0;
        // A frame of 20 ms is handed over 10 ms after it began.
        arrivalMs = Math.max(arrivalMs, frame * 20 + 10 + stallMs);
        mix.place('voice', new Int16Array(FRAME).fill(frame + 1), clock.playedAtMs(FRAME, arrivalMs) * 16);
      }
      const middles = Array.from(
        { length: 180 },
        (_, i) => mix.read((i + 20.5) * FRAME, (i + 20.5) * FRAME + 1)[0],
      );
      expect(middles).toEqual(Array.from({ length: 180 }, (_, i) => i + 21));
    }),
    SEEDED,
  );
});

it('adds tracks to each other and to the queue, and clips the sum', () => {
  const mix = new Mix();
  mix.queue.push(Int16Array.of(1, 1), 100);
  mix.place('voice', Int16Array.of(10, 30_000, 10), 100);
  mix.place('ambience', Int16Array.of(30_000, 100, 100), 101);
  expect(mix.read(99, 104)).toEqual(Int16Array.of(0, 11, 32_767, 110, 100));
});

it('finds a chirp to the sample after a codec, and none in speech or silence', () => {
  const echoed = decodeMuLaw(encodeMuLaw(concat([new Int16Array(1237), chirpTrain(2)])));
  expect(chirpDelayS(echoed, 0)).toBe(1237 / 16_000);
  expect([chirpDelayS(repeated(2), 0), chirpDelayS(new Int16Array(16_000), 0)]).toEqual([
    undefined,
    undefined,
  ]);
});
