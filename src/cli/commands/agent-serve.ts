import { once } from 'node:events';
import { BUG_NAMES, BUGGY_SET, type Bug } from '../../../agents/restaurant/bugs.ts';
import { RestaurantAgent } from '../../../agents/restaurant/server.ts';
import { loadSpeech } from '../../../agents/restaurant/speech.ts';
import { CallbackError } from '../../core/errors.ts';
import { canonicalName } from '../../core/fields.ts';
import { suggest } from '../../core/text.ts';
import { interruptSignal } from '../interrupt.ts';
import { projectFor } from '../load.ts';
import { Progress } from '../progress.ts';

interface ServeFlags {
  buggy?: boolean;
  bug?: string[];
  host: string;
  port: number;
  addLatency: number;
}

function bugNamed(name: string): Bug {
  const bug = BUG_NAMES.find((known) => canonicalName(known) === canonicalName(name));
  if (!bug) throw new CallbackError(`There is no bug "${name}".`, suggest(name, BUG_NAMES));
  return bug;
}

export default async function agentServe({
  buggy,
  bug = [],
  host,
  port,
  addLatency,
}: ServeFlags): Promise<number> {
  const bugs = new Set([
    ...(buggy ? BUGGY_SET : []),
    ...bug.flatMap((names) => names.split(',')).map(bugNamed),
  ]);
  const { cacheDir, env } = projectFor({}, []);
  const fault = new AbortController();
  const signal = AbortSignal.any([interruptSignal(), fault.signal]);
  const progress = new Progress();
  const loading = loadSpeech(cacheDir, { env, signal, onDownload: progress.download }, (error) =>
    fault.abort(error),
  );
  const speech = await loading.finally(() => progress.stop());

  const agent = new RestaurantAgent({
    host,
    port,
    bugs,
    extraLatencyS: addLatency,
    speech,
    log: console.log,
  });
  try {
    const address = `${host.includes(':') ? `[${host}]` : host}:${await agent.listen()}`;
    console.log(`The restaurant agent answers on ws://${address}. Talk to it at http://${address}`);
    console.log(`Bugs: ${[...bugs].join(', ') || 'none'}`);
    if (!signal.aborted) await once(signal, 'abort');
  } finally {
    await Promise.all([agent.close(), speech.close()]);
  }
  fault.signal.throwIfAborted();
  return 0;
}
