import { expect, it } from 'vitest';
import { joinParts, splitAtPauses } from '../../src/analysis/recorded/parts.ts';
import { toSamples } from '../../src/core/time.ts';

/** A recording whose sides sound at these levels, second by second. */
function readerOf(levels) {
  return async (side, { start_s, end_s }) =>
    new Int16Array(toSamples(end_s - start_s)).map((_, i) => levels[side](start_s + i / 16_000));
}

it('splits a long recording only where both sides pause, however quiet one of them is', async () => {
  const isPause = (atS) => (atS > 345 && atS < 346) || (atS > 640 && atS < 641);
  const isAgentsTurn = (atS) => Math.floor(atS / 5) % 2 === 0;
  const read = readerOf({
    caller: (atS) => (isAgentsTurn(atS) || isPause(atS) ? 200 : 9000),
    agent: (atS) => (isAgentsTurn(atS) && !isPause(atS) ? 60 : 0),
  });
  const spans = await splitAtPauses(900, read);
  expect(spans.map(({ start_s }) => Math.floor(start_s))).toEqual([0, 345, 640]);
  expect(spans.at(-1).end_s).toBe(900);
  expect(await splitAtPauses(400, read)).toEqual([{ start_s: 0, end_s: 400 }]);
});

it('joins the parts on one clock, without the background of a part in which a side says nothing', () => {
  const sound = { start_s: 1, end_s: 3 };
  const partAt = (start_s, voiceDb) => ({
    span: { start_s, end_s: start_s + 300 },
    found: {
      ...{ callerSounds: [sound], callerVoiceDb: voiceDb, callerNoises: [] },
      agent: {
        ...{ sounds: [sound], stretches: [sound], audible: true },
        quality: { voice_db: -20, holes: [], clicks_s: [2], clipped_share: 0, clipped_at_s: null },
      },
    },
  });
  const { durationS, callerSounds, agent } = joinParts([partAt(0, -20), partAt(300, -50), partAt(600, -24)]);
  expect([durationS, callerSounds.map(({ start_s }) => start_s)]).toEqual([900, [1, 601]]);
  expect([agent.stretches.at(-1), agent.quality.clicks_s]).toEqual([
    { start_s: 601, end_s: 603 },
    [2, 302, 602],
  ]);
});
