import { resolve } from 'node:path';
import { CallbackError, type Problem } from '../core/errors.ts';
import { redactUrl } from '../core/secrets.ts';
import { isHttpUrl, type Target } from '../core/target.ts';
import { SAMPLE_RATE_HZ } from '../core/time.ts';
import { refuseProblems } from './open-project.ts';
import type { Project } from './project.ts';
import type { TargetConfig } from './target-schema.ts';
import { checkedUrl, headersOf } from './target-settings.ts';
import { readTextFile } from './text-file.ts';

const TYPED = { transport: 'text', sampleRateHz: SAMPLE_RATE_HZ, url: '', headers: {} } as const;

function readPrompt(file: string): string {
  const problems: Problem[] = [];
  const text = readTextFile(file, problems);
  if (text?.trim() === '')
    problems.push({ file, line: 1, column: 1, message: 'The prompt is empty. Write one.' });
  refuseProblems(problems);
  return text!;
}

/** The project's own model, given a prompt. */
export function promptTarget(file: string): Target {
  return { ...TYPED, label: file, chat: { prompt: readPrompt(file) } };
}

/** `config` is absent for a URL. */
export function chatTarget(agent: string, config: TargetConfig | undefined, { env, root }: Project): Target {
  if (isHttpUrl(agent)) {
    const url = checkedUrl(agent, "The agent's URL", env, false);
    return { ...TYPED, label: redactUrl(url), url, chat: {} };
  }
  if (!config?.chat)
    throw new CallbackError(
      `"${agent.includes('/') ? redactUrl(agent) : agent}" cannot be called in text.`,
      'Give a target that has "chat", the http:// URL of a chat endpoint, or a prompt with --prompt.',
    );
  const owner = `The target "${agent}"`;
  const { url, prompt, prompt_file, greeting, ...provider } = config.chat;
  const { command, ready_timeout_s: readyTimeoutS } = config;
  const isLaunched = command !== undefined && url !== undefined;
  return {
    ...TYPED,
    label: agent,
    url: url === undefined ? '' : checkedUrl(url, `${owner}'s chat.url`, env, isLaunched),
    // They are for the user's own server, and never for a model's vendor.
    headers: url === undefined ? {} : headersOf(config, owner, env),
    concurrency: config.concurrency,
    launch: isLaunched ? { command, cwd: root, readyTimeoutS } : undefined,
    chat: {
      ...provider,
      greeting,
      prompt: prompt_file === undefined ? prompt : readPrompt(resolve(root, prompt_file)),
    },
  };
}
