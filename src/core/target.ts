/** An agent to call, with its secrets read from the environment. It is never stored or shown. */
export interface Target {
  /** Its name in callback.yaml, or its URL without credentials. */
  label: string;
  url: string;
  sampleRateHz: number;
  headers: Record<string, string>;
  /** How to start it, if Callback should. `{port}` here and in `url` stands for a free port. */
  launch?: { command: string | string[]; cwd: string; readyTimeoutS: number };
}

export const PORT_PLACEHOLDER = '{port}';

export function isAgentUrl(agent: string): boolean {
  return /^wss?:\/\//i.test(agent);
}

export function withPort(text: string, port: number): string {
  return text.replaceAll(PORT_PLACEHOLDER, String(port));
}
