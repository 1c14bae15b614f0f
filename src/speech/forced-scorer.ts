import type { Tensor } from 'onnxruntime-node';
import type { Question, Scorer, Scores } from '../core/second-look.ts';
import type { Span } from '../core/spans.ts';
import { toSamples } from '../core/time.ts';
import type { Forceable } from './decoder.ts';

/** A variant whose first token of its own is this much less likely than the first choice's has no chance. */
const HOPELESS_GAP = 7;
const MAX_SCORED_VARIANTS = 8;
/** Tokens this far under the likeliest add nothing to a sum of probabilities. */
const NEGLIGIBLE_LOGIT = 16;
/** Whisper's decoder takes 448 in all. */
const MAX_CONTEXT_TOKENS = 250;

interface Forced {
  score: number;
  logits: Float32Array[];
}

function logProbability(logits: Float32Array, token: number): number {
  let peak = Number.NEGATIVE_INFINITY;
  for (let i = 0; i < logits.length; i++) if (logits[i]! > peak) peak = logits[i]!;
  let sum = 0;
  for (let i = 0; i < logits.length; i++)
    if (logits[i]! > peak - NEGLIGIBLE_LOGIT) sum += Math.exp(logits[i]! - peak);
  return logits[token]! - peak - Math.log(sum);
}

/** Scores readings of a recording by forcing a model's decoder through each. The model loads only if it is asked. */
export class ForcedScorer<Model extends Forceable> implements Scorer {
  private readonly encoded = new Map<number, Promise<Tensor>>();
  private latest: { key: string; forced: Forced } | undefined;

  constructor(
    readonly load: () => Promise<Model>,
    private readonly samples: Int16Array,
    private readonly language: string,
  ) {}

  async score(span: Span, { before, choices, variants, after, isEnd, hint }: Question): Promise<Scores> {
    const [model, states] = await Promise.all([this.load(), this.encode(span)]);
    const lead = before.trim() ? model.tokensOf(before.trim()).slice(-MAX_CONTEXT_TOKENS) : [];
    const context = [...model.opening(this.language, hint), ...lead];
    const tokensOf = (choice: string): number[] => [
      ...model.tokensOf(choice + after),
      ...(isEnd ? [model.endToken] : []),
    ];
    const force = async (tokens: number[]): Promise<Forced> => {
      const all = await model.decoder.logitsAfter(states, [...context, ...tokens.slice(0, -1)]);
      const logits = all.slice(context.length - 1);
      return { logits, score: tokens.reduce((sum, token, i) => sum + logProbability(logits[i]!, token), 0) };
    };

    const firstTokens = tokensOf(choices[0]!);
    const key = JSON.stringify([span.start_s, context, firstTokens]);
    // A choice that has just been scored often comes back with variants.
    const first = this.latest?.key === key ? this.latest.forced : await force(firstTokens);
    this.latest = { key, forced: first };
    const scores: Scores = { choices: [first.score], variants: variants.map(() => Number.NEGATIVE_INFINITY) };
    for (const choice of choices.slice(1)) scores.choices.push((await force(tokensOf(choice))).score);

    const gaps = variants.map((variant, index) => {
      const tokens = tokensOf(variant);
      const at = firstTokens.findIndex((token, i) => token !== tokens[i]);
      const logits = first.logits[at];
      const gap = logits ? logits[firstTokens[at]!]! - logits[tokens[at] ?? model.endToken]! : 0;
      return { index, tokens, gap };
    });
    const hopeful = gaps.filter(({ gap }) => gap < HOPELESS_GAP).sort((a, b) => a.gap - b.gap);
    for (const { index, tokens } of hopeful.slice(0, MAX_SCORED_VARIANTS)) {
      scores.variants[index] = (await force(tokens)).score;
    }
    return scores;
  }

  encode({ start_s, end_s }: Span): Promise<Tensor> {
    const clip = this.samples.subarray(toSamples(start_s), toSamples(end_s));
    const encoded = this.encoded.get(start_s) ?? this.load().then((model) => model.encode(clip));
    this.encoded.set(start_s, encoded);
    return encoded;
  }
}
