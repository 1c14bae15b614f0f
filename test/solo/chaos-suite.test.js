import { describe, expect, it } from 'vitest';
import { BUGGY_FAILURES } from '../support/buggy-failures.js';
import { failuresIn, REPOSITORY } from '../support/cli.js';
import { run } from '../support/live.js';
import { LIVEKIT_NEEDS, startLiveKit } from '../support/livekit.js';
import { describeUnless } from '../support/peers.js';

describe.concurrent('the chaos suite', () => {
  it('starts the good agent by itself, and passes it', async () => {
    const { code, output } = await run(['run', 'scenarios/chaos']);
    expect(code, output).toBe(0);
  });

  it('fails the buggy agent for exactly its bugs', async () => {
    const { code, output, out } = await run(['run', 'scenarios/chaos', '--agent', 'restaurant-buggy']);
    expect([code, failuresIn(out)], output).toEqual([1, BUGGY_FAILURES]);
  });
});

describeUnless(LIVEKIT_NEEDS, 'the chaos suite on a real LiveKit server', () => {
  async function runOnLiveKit({ onTestFinished }, agent) {
    const server = await startLiveKit();
    onTestFinished(server.stop);
    const finished = await run(
      ['run', 'scenarios/chaos', '--agent', agent, '--transport', 'livekit'],
      REPOSITORY,
      server.env,
    );
    expect(await server.rooms.listRooms()).toEqual([]);
    return finished;
  }

  it('passes the good agent, and exits by itself', async (test) => {
    const { code, output } = await runOnLiveKit(test, 'demo-good');
    expect(code, output).toBe(0);
  });

  it('fails the buggy agent for exactly its bugs', async (test) => {
    const { code, output, out } = await runOnLiveKit(test, 'demo-buggy');
    expect([code, failuresIn(out)], output).toEqual([1, BUGGY_FAILURES]);
  });
});
