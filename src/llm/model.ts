import { z } from 'zod';
import { CallbackError } from '../core/errors.ts';
import { Courier, type Tries } from './courier.ts';
import { type Chat, type Prompt, Setback } from './port.ts';
import type { Service } from './services.ts';
import type { Spending } from './spending.ts';

/** Fewer than English has, so that a request's cost is not underrated. */
const CHARACTERS_PER_TOKEN = 3;

/** A language model whose replies are checked. What it cannot give is thrown with cause and remedy. */
export interface Model {
  readonly name: string;
  say(prompt: Prompt, signal: AbortSignal): Promise<string>;
  fill<Form>(form: z.ZodType<Form>, prompt: Prompt, signal: AbortSignal): Promise<Form>;
}

/** Some models write their reasoning into the reply. */
function withoutThoughts(text: string): string {
  return text.replace(/^\s*<think>.*?<\/think>/s, '').trim();
}

function formIn<Form>(text: string, form: z.ZodType<Form>): Form {
  let value: unknown;
  try {
    // A service that ignores the schema may put words or a code fence around the object.
    value = JSON.parse(text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1));
  } catch {
    throw new Setback('bad_reply', 'replied with broken JSON');
  }
  const { data, error } = form.safeParse(value);
  if (!error) return data;
  const { path, message } = error.issues[0]!;
  throw new Setback('bad_reply', `replied in the wrong form, at ${path.join('.')}: ${message}`);
}

function modelOver(chat: Chat, courier: Courier, name: string): Model {
  function ask<Outcome>(
    prompt: Prompt,
    read: (text: string) => Outcome,
    signal: AbortSignal,
  ): Promise<Outcome> {
    const mostTokens = JSON.stringify(prompt).length / CHARACTERS_PER_TOKEN + prompt.maxTokens;
    return courier.deliver(
      mostTokens,
      async (inTime, charge) => {
        const reply = await chat(prompt, inTime);
        charge(reply.tokenCount ?? mostTokens);
        const text = courier.scrub(withoutThoughts(reply.text));
        if (text === '') throw new Setback('bad_reply', 'replied with nothing');
        return read(text);
      },
      signal,
    );
  }
  return {
    name,
    say: (prompt, signal) => ask(prompt, String, signal),
    fill(form, prompt, signal) {
      const { $schema, ...schema } = z.toJSONSchema(form, { io: 'input' });
      const system = `${prompt.system}\n\nReply with only a JSON object that follows this schema: ${JSON.stringify(schema)}`;
      return ask({ ...prompt, system, schema }, (text) => formIn(text, form), signal);
    },
  };
}

export function refuseMissingKey(title: string, { missingKey }: Service): void {
  if (missingKey === undefined) return;
  throw new CallbackError(
    `${title} needs a key, and ${missingKey} is not set.`,
    'Put it in .env, choose another provider in callback.yaml, or use Ollama with --local.',
  );
}

/** `title` starts a sentence, such as "The judge's model". Only the SDK that is needed is loaded. */
export async function openModel(
  title: string,
  service: Service,
  spending: Spending,
  tries?: Tries,
): Promise<Model> {
  refuseMissingKey(title, service);
  const chat =
    service.name === 'gemini'
      ? (await import('./gemini.ts')).geminiChat(service)
      : (await import('./openai.ts')).openAiChat(service);
  return modelOver(chat, new Courier(`${title} (${service.model})`, service, spending, tries), service.model);
}
