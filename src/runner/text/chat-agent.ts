import { explain } from '../../core/errors.ts';
import type { Said } from '../../core/persona.ts';
import type { Scrub } from '../../core/secrets.ts';
import type { Target } from '../../core/target.ts';
import type { Tries } from '../../llm/courier.ts';
import { refuseMissingKey } from '../../llm/model.ts';
import { type Service, serviceOf } from '../../llm/services.ts';
import type { RunOptions } from '../run-options.ts';
import { scrubberFor } from '../target-secrets.ts';

const TITLE = 'The agent';
const MAX_TOKENS = 1024;
/** A user's own server may have acted on a message that it did not answer. */
const OWN_SERVER_TRIES: Tries = { rate_limit: 6, server: 1, unreachable: 1, bad_reply: 1, refused: 1 };
const ANY_MODEL = 'default';

export type ChatAgent = (said: readonly Said[], ids: Record<string, string>) => Promise<string>;

function serviceFor({ url, chat, label }: Target, { models, project }: RunOptions): Service {
  const { prompt, greeting, model, ...settings } = chat!;
  if (url !== '') {
    const own = { name: 'openai-compatible', base_url: url, model: model ?? ANY_MODEL, usd_per_1k_tokens: 0 };
    return serviceOf({ ...own, ...settings }, `The target "${label}"`, project.env);
  }
  const shared = models.serviceFor('llm');
  return { ...shared, model: model ?? shared.model };
}

/** Throws if the agent could not be asked, whether or not it runs. */
export function requireChatAgent(target: Target, options: RunOptions): void {
  if (!target.launch) refuseMissingKey(TITLE, serviceFor(target, options));
}

/** `target` has its port filled in. */
export async function openChatAgent(target: Target, options: RunOptions): Promise<ChatAgent> {
  const { models, project, signal } = options;
  const isOwnServer = target.url !== '';
  const model = await models.openService(
    TITLE,
    serviceFor(target, options),
    isOwnServer ? OWN_SERVER_TRIES : undefined,
  );
  const scrub: Scrub = scrubberFor(target, project.env);
  return async (said, ids) => {
    const messages = said.map(({ speaker, text }) => ({
      role: speaker === 'agent' ? ('assistant' as const) : ('user' as const),
      text,
    }));
    const headers = isOwnServer ? { ...target.headers, ...ids } : undefined;
    const prompt = { system: target.chat!.prompt, messages, maxTokens: MAX_TOKENS, headers };
    try {
      return scrub(await model.say(prompt, signal));
    } catch (error) {
      throw new Error(scrub(explain(signal.aborted ? signal.reason : error)));
    }
  };
}
