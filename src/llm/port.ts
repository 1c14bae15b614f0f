export interface Message {
  role: 'user' | 'assistant';
  text: string;
}

export interface Prompt {
  system?: string;
  messages: Message[];
  /** Some models spend a part of these on thinking. */
  maxTokens: number;
  temperature?: number;
  /** The JSON Schema that the reply must follow. */
  schema?: Record<string, unknown>;
  headers?: Record<string, string>;
}

export interface Reply {
  text: string;
  /** Those read and written, if the service says. */
  tokenCount?: number;
}

/** One request, with no retry. It rejects with a `Setback` for whatever the service itself says. */
export type Chat = (prompt: Prompt, signal: AbortSignal) => Promise<Reply>;

export type SetbackKind = 'rate_limit' | 'server' | 'unreachable' | 'bad_reply' | 'refused';

/** Why one request gave nothing usable. Its message continues a sentence that starts with the model's name. */
export class Setback extends Error {
  constructor(
    readonly kind: SetbackKind,
    message: string,
    /** How long the service asks to be left alone. */
    readonly waitMs?: number,
  ) {
    super(message);
  }
}

export function httpSetback(status: number, detail: string, waitMs?: number): Setback {
  const kind = status === 429 ? 'rate_limit' : status >= 500 ? 'server' : 'refused';
  return new Setback(kind, `answered HTTP ${status}: ${detail}`, waitMs);
}
