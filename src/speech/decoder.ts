import { readFileSync } from 'node:fs';
import { Tokenizer } from '@huggingface/tokenizers';
import type { InferenceSession, Tensor } from 'onnxruntime-node';
import { floats, floatsOf, integers, sessionOf, truth } from './onnx.ts';
import { runnableGraph } from './runnable-graph.ts';

export type Outputs = InferenceSession.ReturnType;

export async function loadSession(path: string): Promise<InferenceSession> {
  return sessionOf(await runnableGraph(path));
}

/** A recogniser whose decoder can be led through any words, to see how likely it finds them. */
export interface Forceable {
  readonly endToken: number;
  readonly decoder: Decoder;
  encode(clip: Int16Array): Promise<Tensor>;
  /** The tokens that come before a transcript. `hint` is text to take for what was said earlier. */
  opening(language: string, hint?: string): number[];
  /** Of text that starts a word. */
  tokensOf(text: string): number[];
}

export function loadTokenizer(path: string): Tokenizer {
  return new Tokenizer(JSON.parse(readFileSync(path, 'utf8')), {});
}

/** What an agent said must not be read as one of a model's own marks. */
export function plainTokens(tokenizer: Tokenizer, text: string): number[] {
  return tokenizer.encode(text.replaceAll('<', ' '), { add_special_tokens: false }).ids;
}

/** A transformer's decoder, exported with and without its cache in one graph. */
export class Decoder {
  private readonly cacheNames: string[];

  constructor(
    private readonly session: InferenceSession,
    private readonly emptyCacheShape: number[],
  ) {
    this.cacheNames = session.inputNames.filter((name) => name.startsWith('past_key_values'));
  }

  /** The logits of the token that follows each of `tokens`. */
  async logitsAfter(states: Tensor, tokens: readonly number[]): Promise<Float32Array[]> {
    const logits = floatsOf(await this.run(states, tokens), 'logits');
    const size = logits.length / tokens.length;
    return tokens.map((_, i) => logits.subarray(i * size, (i + 1) * size));
  }

  /** With a cache it takes one token only. Just the first run returns the encoder's part of that cache. */
  run(
    states: Tensor,
    tokens: readonly number[],
    cache?: { first: Outputs; last: Outputs },
  ): Promise<Outputs> {
    const past = this.cacheNames.map((name) => {
      const source = name.includes('encoder') ? cache?.first : cache?.last;
      return [name, source?.[name.replace('past_key_values', 'present')] ?? floats([], this.emptyCacheShape)];
    });
    return this.session.run({
      input_ids: integers(tokens, [1, tokens.length]),
      encoder_hidden_states: states,
      use_cache_branch: truth(cache !== undefined),
      ...Object.fromEntries(past),
    });
  }
}
