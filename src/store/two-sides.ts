import { concat, interleave } from '../audio/pcm.ts';
import { StreamResampler } from '../audio/resample.ts';
import { mixDown } from '../audio/wav.ts';
import { CallbackError } from '../core/errors.ts';
import { MIXED_REMEDY } from '../core/sides.ts';
import { SAMPLE_RATE_HZ, toSamples } from '../core/time.ts';
import { decodeFile } from './audio-file.ts';

/** Two files that are named for no side are taken for one call only if they end about together. */
const MAX_SURPLUS = { samples: toSamples(10), share: 0.2 };

/** Where a user's call is: in the two channels of a file, or in a file for each side. */
export type CallSource =
  { stereo: string; agentChannel: 'left' | 'right' } | { caller: string; agent: string; isGuessed: boolean };

async function* atOwnRate(path: string, asMono: boolean): AsyncGenerator<Int16Array[]> {
  const resamplers: StreamResampler[] = [];
  for await (const { channelData, sampleRate } of decodeFile(path)) {
    yield (asMono ? [mixDown(channelData)] : channelData).map((channel, i) => {
      resamplers[i] ??= new StreamResampler(sampleRate, SAMPLE_RATE_HZ);
      return resamplers[i].convertFloats(channel);
    });
  }
}

async function* fromStereo(path: string, agentChannel: 'left' | 'right'): AsyncGenerator<Int16Array> {
  for await (const [left, right, third] of atOwnRate(path, false)) {
    if (!right) {
      const cause = `${path} has one channel. With both voices mixed, nothing shows who spoke when, or whether both spoke at once.`;
      throw new CallbackError(cause, MIXED_REMEDY);
    }
    if (third) throw new CallbackError(`${path} has more than two channels.`, MIXED_REMEDY);
    yield agentChannel === 'right' ? interleave(left!, right) : interleave(right, left!);
  }
}

/** One side's file. After its end it gives silence. */
class Track {
  sampleCount = 0;
  private held: Int16Array = new Int16Array(0);
  private readonly pieces: AsyncGenerator<Int16Array[]>;

  constructor(path: string) {
    this.pieces = atOwnRate(path, true);
  }

  /** How many samples it has ready, which is 0 only at its end. */
  async ready(): Promise<number> {
    while (this.held.length === 0) {
      const { value, done } = await this.pieces.next();
      if (done) break;
      this.held = value[0]!;
      this.sampleCount += this.held.length;
    }
    return this.held.length;
  }

  take(count: number): Int16Array {
    const taken = this.held.subarray(0, count);
    this.held = this.held.subarray(count);
    return concat([taken, new Int16Array(count - taken.length)]);
  }

  async close(): Promise<void> {
    await this.pieces.return(undefined);
  }
}

async function* fromPair(
  callerPath: string,
  agentPath: string,
  isGuessed: boolean,
): AsyncGenerator<Int16Array> {
  const [caller, agent] = [new Track(callerPath), new Track(agentPath)];
  try {
    for (;;) {
      const ready = [await caller.ready(), await agent.ready()].filter((count) => count > 0);
      if (ready.length === 0) break;
      yield interleave(caller.take(Math.min(...ready)), agent.take(Math.min(...ready)));
    }
  } finally {
    await Promise.all([caller.close(), agent.close()]);
  }
  const surplus = Math.abs(caller.sampleCount - agent.sampleCount);
  const allowed = Math.max(
    MAX_SURPLUS.samples,
    MAX_SURPLUS.share * Math.max(caller.sampleCount, agent.sampleCount),
  );
  if (!isGuessed || surplus <= allowed) return;
  throw new CallbackError(
    `${callerPath} and ${agentPath} differ too much in length to be the two sides of one call.`,
    'If they are, put "caller" and "agent" in their names. A file with both voices mixed cannot be judged.',
  );
}

/** A user's call as call.wav has it: 16 kHz, the caller left and the agent right. */
export function stereoOf(source: CallSource): AsyncGenerator<Int16Array> {
  return 'stereo' in source
    ? fromStereo(source.stereo, source.agentChannel)
    : fromPair(source.caller, source.agent, source.isGuessed);
}
