import { readFileSync } from 'node:fs';
import type { Tokenizer } from '@huggingface/tokenizers';
import type { InferenceSession, Tensor } from 'onnxruntime-node';
import { CallbackError } from '../core/errors.ts';
import { toSeconds } from '../core/time.ts';
import { Decoder, type Forceable, loadSession, loadTokenizer, type Outputs, plainTokens } from './decoder.ts';
import { logMel, MEL_BANDS, MEL_FRAMES } from './log-mel.ts';
import { floats, floatsOf } from './onnx.ts';
import { levelled, splitForModel } from './speech-clips.ts';

const STATE_SIZE = 512;
const STATES_PER_SECOND = 50;
/** The decoder needs some of the silence after a clip to know that it has ended. All of it would take twice the time. */
const KEPT_SILENCE_S = 6;
/** Enough for a fast speaker who spells. More is a loop. */
const MAX_TOKENS_PER_SECOND = 14;
const EMPTY_CACHE_SHAPE = [1, 8, 0, 64];

interface GenerationConfig {
  decoder_start_token_id: number;
  eos_token_id: number;
  no_timestamps_token_id: number;
  prev_sot_token_id: number;
  lang_to_id: Record<string, number>;
  task_to_id: { transcribe: number };
  suppress_tokens: number[];
}

let loaded: Promise<Whisper> | undefined;

async function load(paths: Record<string, string>): Promise<Whisper> {
  return new Whisper(
    await loadSession(paths.encoder!),
    new Decoder(await loadSession(paths.decoder!), EMPTY_CACHE_SHAPE),
    loadTokenizer(paths.tokenizer!),
    JSON.parse(readFileSync(paths.generation!, 'utf8')),
  );
}

export function loadWhisper(paths: Record<string, string>): Promise<Whisper> {
  loaded ??= load(paths);
  return loaded;
}

export class Whisper implements Forceable {
  constructor(
    private readonly encoder: InferenceSession,
    readonly decoder: Decoder,
    private readonly tokenizer: Tokenizer,
    private readonly config: GenerationConfig,
  ) {}

  get endToken(): number {
    return this.config.eos_token_id;
  }

  tokensOf(text: string): number[] {
    return plainTokens(this.tokenizer, ` ${text}`);
  }

  opening(language: string, hint = ''): number[] {
    const { config } = this;
    const languageToken = config.lang_to_id[`<|${language}|>`];
    if (languageToken === undefined) {
      throw new CallbackError(`Whisper does not know the language "${language}".`, 'Check no words in it.');
    }
    const earlier = hint ? [config.prev_sot_token_id, ...this.tokensOf(hint)] : [];
    const task = [config.task_to_id.transcribe, config.no_timestamps_token_id];
    return [...earlier, config.decoder_start_token_id, languageToken, ...task];
  }

  /** Takes up to 30 s. */
  async encode(clip: Int16Array): Promise<Tensor> {
    const features = floats(logMel(levelled(clip)), [1, MEL_BANDS, MEL_FRAMES]);
    const all = floatsOf(await this.encoder.run({ input_features: features }), 'last_hidden_state');
    const kept = all.slice(
      0,
      Math.ceil((toSeconds(clip.length) + KEPT_SILENCE_S) * STATES_PER_SECOND) * STATE_SIZE,
    );
    return floats(kept, [1, kept.length / STATE_SIZE, STATE_SIZE]);
  }

  async transcribe(states: Tensor, lengthS: number, language: string): Promise<string> {
    const opening = this.opening(language);
    const first = await this.decoder.run(states, opening);
    const tokens: number[] = [];
    let outputs = first;
    while (tokens.length < (lengthS + 1) * MAX_TOKENS_PER_SECOND) {
      const token = this.likeliest(outputs, tokens.length === 0 ? opening.length : 1);
      if (token === this.endToken) break;
      tokens.push(token);
      outputs = await this.decoder.run(states, [token], { first, last: outputs });
    }
    return tokens.length > 0 ? this.tokenizer.decode(tokens).trim() : '';
  }

  /** The words in speech of any length. None for a language that the model lacks. */
  async recognize(speech: Int16Array, language: string): Promise<string> {
    if (!this.config.lang_to_id[`<|${language}|>`]) return '';
    const texts: string[] = [];
    for (const clip of splitForModel(speech)) {
      texts.push(await this.transcribe(await this.encode(clip), toSeconds(clip.length), language));
    }
    return texts.join(' ').trim();
  }

  private likeliest(outputs: Outputs, tokenCount: number): number {
    const all = floatsOf(outputs, 'logits');
    const logits = all.subarray(all.length - all.length / tokenCount);
    for (const token of this.config.suppress_tokens) logits[token] = Number.NEGATIVE_INFINITY;
    const { endToken } = this;
    let best = 0;
    for (let token = 1; token <= endToken; token++) if (logits[token]! > logits[best]!) best = token;
    return best;
  }
}
