import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import wavefile from 'wavefile';
import { channelOf, concat, interleave, toFloat } from '../../src/audio/pcm.ts';
import { resample } from '../../src/audio/resample.ts';
import { encodeWav } from '../../src/audio/wav.ts';
import { findCalls } from '../../src/runner/recorded/find-calls.ts';
import { stereoOf } from '../../src/store/two-sides.ts';
import { makeProject, REPOSITORY } from '../support/cli.js';
import { KNOWN_SPEECH } from '../support/known-speech.js';

// The files in test/recordings are these two sides, encoded with ffmpeg.
const quiet = (seconds) => new Int16Array(seconds * 16_000);
const LEFT = concat([quiet(0.25), KNOWN_SPEECH, quiet(0.75)]);
const RIGHT = concat([quiet(0.75), KNOWN_SPEECH, quiet(0.25)]);

async function decoded(source) {
  const pieces = [];
  for await (const piece of stereoOf(source)) pieces.push(piece);
  return concat(pieces);
}

const fromBytes = (bytes) =>
  decoded({ stereo: join(makeProject({ call: bytes }), 'call'), agentChannel: 'right' });
const onsetS = (samples) => samples.findIndex((sample) => Math.abs(sample) > 2500) / 16_000;

function expectBothSides(stereo) {
  const [left, right] = [channelOf(stereo, 0), channelOf(stereo, 1)];
  expect(Math.abs(onsetS(right) - onsetS(left) - 0.5)).toBeLessThan(0.005);
  expect(Math.abs(onsetS(left) - onsetS(LEFT))).toBeLessThan(0.03);
  expect(Math.abs(left.length - LEFT.length)).toBeLessThan(1600);
}

function wavOf(rateHz, change) {
  const wav = new wavefile.WaveFile();
  const sides = [LEFT, RIGHT].map((side) => resample(toFloat(side), 16_000, rateHz));
  wav.fromScratch(2, rateHz, '32f', sides);
  change(wav);
  return wav.toBuffer();
}

describe("a user's recording", () => {
  it.each([
    [8000, 'mu-law', (wav) => [wav.toBitDepth('16'), wav.toMuLaw()]],
    [8000, 'A-law', (wav) => [wav.toBitDepth('16'), wav.toALaw()]],
    [11_025, '8-bit', (wav) => wav.toBitDepth('8')],
    [44_100, '24-bit', (wav) => wav.toBitDepth('24')],
    [48_000, 'float', () => {}],
  ])('is read from a WAV at %i Hz, %s', async (rateHz, _, change) => {
    expectBothSides(await fromBytes(wavOf(rateHz, change)));
  });

  it.each(['extensible.wav', 'call.mp3', 'call.flac', 'vorbis.ogg', 'opus.ogg'])(
    'is read from %s, whatever its name',
    async (name) => {
      expectBothSides(await fromBytes(readFileSync(join(REPOSITORY, 'test', 'recordings', name))));
    },
  );

  it.each([0, 0xffff_ffff, 0x7fff_0000, 4000])(
    'is read to its end when its header still gives the size %i',
    async (size) => {
      const bytes = Buffer.from(encodeWav(interleave(LEFT, RIGHT), 2));
      bytes.writeUInt32LE(Math.min(0xffff_ffff, size + 36), 4);
      bytes.writeUInt32LE(size, 40);
      expectBothSides(await fromBytes(bytes.subarray(0, -3)));
    },
  );

  it.each([
    ['empty', new Uint8Array(0), /holds no audio/],
    ['only a header', encodeWav(quiet(0), 2), /holds no audio/],
    ['a web page', '<html>Access denied</html>', /no audio file.*ffmpeg/],
  ])('is refused with a remedy if it is %s', async (_, bytes, message) => {
    const error = await fromBytes(bytes).catch((thrown) => thrown);
    expect(`${error.message} ${error.remedy}`).toMatch(message);
  });

  it('is made of two mono files of unequal length, unless they are unnamed and far apart', async () => {
    const root = makeProject({ 'a.wav': encodeWav(LEFT), 'b.wav': encodeWav(concat([RIGHT, quiet(30)])) });
    const pair = { caller: join(root, 'a.wav'), agent: join(root, 'b.wav') };
    const stereo = await decoded({ ...pair, isGuessed: false });
    expect([stereo.length / 2, onsetS(channelOf(stereo, 1))]).toEqual([
      RIGHT.length + 480_000,
      onsetS(RIGHT),
    ]);
    await expect(decoded({ ...pair, isGuessed: true })).rejects.toThrow('differ too much in length');
  });
});

it('finds the calls in a folder, pairs sides by name, and gives each call an id of its own', async () => {
  const names = [
    'mon/call.wav',
    'tue/call.wav',
    'Agent_7.ogg',
    'User_7.ogg',
    'agent-8.wav',
    'run/calls/x/call.wav',
  ];
  const root = makeProject({
    ...Object.fromEntries(names.map((name) => [name, ''])),
    'run/results.json': {},
  });
  const calls = await findCalls([root], 'right');
  expect(calls.map(({ id }) => id)).toEqual(['7', 'agent-8', 'mon-call', 'tue-call']);
  expect(calls[0].source).toMatchObject({
    caller: join(root, 'User_7.ogg'),
    agent: join(root, 'Agent_7.ogg'),
  });
});
