import { once } from 'node:events';
import { BUGGY_SET, bugsNamed } from '../../../agents/restaurant/bugs.ts';
import type { LiveKitWorker } from '../../../agents/restaurant/livekit.ts';
import { Restaurant } from '../../../agents/restaurant/restaurant.ts';
import { RestaurantServer } from '../../../agents/restaurant/server.ts';
import { type Language, loadSpeech } from '../../../agents/restaurant/speech.ts';
import { CallbackError } from '../../core/errors.ts';
import { projectFor } from '../../scenario/open-project.ts';
import { resolveTarget } from '../../scenario/targets.ts';
import { interruptSignal } from '../interrupt.ts';
import { Progress } from '../progress.ts';

interface ServeFlags {
  buggy?: boolean;
  bug?: string[];
  language: Language;
  host: string;
  port: number;
  addLatency: number;
  livekitUrl?: string;
  roomPrefix: string;
  agentName?: string;
}

export default async function agentServe(flags: ServeFlags): Promise<number> {
  const { buggy, bug = [], language, host, port, livekitUrl, roomPrefix, agentName } = flags;
  const bugs = [...new Set([...(buggy ? BUGGY_SET : []), ...bugsNamed(bug)])];
  if (agentName !== undefined && livekitUrl === undefined) {
    throw new CallbackError('--agent-name is for LiveKit.', "Give the server's URL with --livekit-url.");
  }
  const project = projectFor({}, []);
  const { cacheDir, env } = project;
  const rooms = livekitUrl && resolveTarget(livekitUrl, project, { transport: 'livekit', agentName });
  const fault = new AbortController();
  const onFault = (error: unknown): void => fault.abort(error);
  const signal = AbortSignal.any([interruptSignal(), fault.signal]);
  const progress = new Progress();
  const loading = loadSpeech(cacheDir, { env, signal, onDownload: progress.download }, onFault, language);
  const speech = await loading.finally(() => progress.stop());

  const restaurant = new Restaurant({
    bugs,
    language,
    extraLatencyS: flags.addLatency,
    speech,
    log: console.log,
  });
  const server = new RestaurantServer(restaurant);
  let worker: LiveKitWorker | undefined;
  try {
    const address = `${host.includes(':') ? `[${host}]` : host}:${await server.listen(host, port)}`;
    if (rooms) {
      const { LiveKitWorker } = await import('../../../agents/restaurant/livekit.ts');
      worker = new LiveKitWorker(restaurant, rooms.url, { ...rooms.livekit!, roomPrefix }, onFault);
      await worker.register();
      console.log(`It joins the LiveKit rooms ${roomPrefix}-* of ${rooms.label}`);
    }
    console.log(`The restaurant agent answers on ws://${address}. Talk to it at http://${address}`);
    console.log(`Twilio voice webhook: http://${address}/voice`);
    console.log(`Bugs: ${bugs.join(', ') || 'none'}`);
    if (!signal.aborted) await once(signal, 'abort');
  } finally {
    await Promise.all([server.close(), worker?.close(), speech.close()]);
  }
  fault.signal.throwIfAborted();
  return 0;
}
