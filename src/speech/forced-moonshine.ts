import { Decoder, type Forceable, loadSession, loadTokenizer, plainTokens } from './decoder.ts';
import { floats } from './onnx.ts';
import { levelled } from './speech-clips.ts';

const [START_TOKEN, END_TOKEN] = [1, 2];
const EMPTY_CACHE_SHAPE = [1, 8, 0, 52];

let loaded: Promise<Forceable> | undefined;

async function load(paths: Record<string, string>): Promise<Forceable> {
  const encoder = await loadSession(paths.encoder!);
  const tokenizer = loadTokenizer(paths.tokenizer!);
  return {
    endToken: END_TOKEN,
    decoder: new Decoder(await loadSession(paths.decoder!), EMPTY_CACHE_SHAPE),
    opening: () => [START_TOKEN],
    tokensOf: (text) => plainTokens(tokenizer, text),
    async encode(clip) {
      const samples = levelled(clip);
      return (await encoder.run({ input_values: floats(samples, [1, samples.length]) })).last_hidden_state!;
    },
  };
}

/** sherpa gives only Moonshine's best words, so for scores it runs on onnxruntime. */
export function loadForcedMoonshine(paths: Record<string, string>): Promise<Forceable> {
  loaded ??= load(paths);
  return loaded;
}
