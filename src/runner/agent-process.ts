import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, connect, createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { CallbackError } from '../core/errors.ts';
import type { Env, Scrub } from '../core/secrets.ts';
import { isLoopback, PORT_PLACEHOLDER, type Target, withPort } from '../core/target.ts';
import { printable } from '../core/text.ts';
import { isBundled } from '../scenario/targets.ts';

const POLL_MS = 50;
const STOP_GRACE_MS = 3000;
const KEPT_OUTPUT_CHARACTERS = 500_000;
const SHOWN_OUTPUT_LINES = 5;

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await new Promise((resolve) => server.close(resolve));
  return port;
}

function portOf({ port, protocol }: URL): number {
  return Number(port || (protocol.endsWith('s:') ? 443 : 80));
}

async function isListening(address: URL): Promise<boolean> {
  const socket = connect({ host: address.hostname.replace(/^\[|\]$/g, ''), port: portOf(address) });
  try {
    await once(socket, 'connect', { signal: AbortSignal.timeout(1000) });
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}

function onPort(target: Target, port: number): Target {
  const { url, twilio } = target;
  const fill = (text: string | undefined): string | undefined => text && withPort(text, port);
  return {
    ...target,
    url: withPort(url, port),
    twilio: twilio && { ...twilio, publicUrl: fill(twilio.publicUrl), streamUrl: fill(twilio.streamUrl) },
  };
}

/** An agent that Callback starts from a target's `command`, with everything that it starts in turn. */
export class AgentProcess {
  private child: ChildProcess | undefined;
  private exit: string | undefined;
  private stopping = false;
  private outputSoFar = '';

  constructor(
    readonly target: Target,
    private readonly scrub: Scrub,
  ) {}

  get output(): string {
    return this.scrub(this.outputSoFar);
  }

  /** Resolves, once its URL takes connections, to the target with its port filled in. */
  async start(env: Env, signal: AbortSignal, onFault: (error: unknown) => void): Promise<Target> {
    const port = await freePort();
    const running = onPort(this.target, port);
    const address = new URL(running.url);
    if (running.transport === 'livekit') await this.startWorker(address, port, env, signal, onFault);
    else await this.startServer(address, env, signal);
    return running;
  }

  async stop(): Promise<void> {
    if (!this.child) return;
    this.stopping = true;
    this.signalAll('SIGTERM');
    // The output closes once the last process that shares it has gone.
    for (let waitedMs = 0; !this.exit && waitedMs < STOP_GRACE_MS; waitedMs += 10) await sleep(10);
    this.killAll();
    process.off('exit', this.killAll);
  }

  private async startServer(address: URL, env: Env, signal: AbortSignal): Promise<void> {
    const { label, launch } = this.target;
    // Calling whatever is there would judge another agent than the one that the command starts.
    if (await isListening(address)) {
      throw new CallbackError(
        `Something already listens on ${address.host}, where "${label}" should start.`,
        `Stop it, or write ${PORT_PLACEHOLDER} in the target's url and command to get a free port.`,
      );
    }
    signal.throwIfAborted();
    this.spawn(portOf(address), env);
    if (await this.comesUp(address, signal)) return;
    const cause = `did not listen on ${address.host} within ${launch!.readyTimeoutS} s`;
    throw this.failure(cause, 'Check the port in its url, or raise ready_timeout_s.');
  }

  /** A LiveKit agent listens nowhere, so its calls would not show that it has crashed. Its URL is the server's. */
  private async startWorker(
    server: URL,
    port: number,
    env: Env,
    signal: AbortSignal,
    onFault: (error: unknown) => void,
  ): Promise<void> {
    const { label, launch } = this.target;
    signal.throwIfAborted();
    this.spawn(port, env);
    this.child!.on('close', (code) => {
      if (code !== 0 && !this.stopping) onFault(this.failure(this.exit!, 'Fix its command.'));
    });
    const mayStartServer = isLoopback(server.href) && !isBundled(this.target);
    if (!mayStartServer || (await this.comesUp(server, signal))) return;
    throw new CallbackError(
      `No LiveKit server listened on ${server.host} within ${launch!.readyTimeoutS} s.`,
      `Start it, or check the url of the target "${label}".`,
    );
  }

  private async comesUp(address: URL, signal: AbortSignal): Promise<boolean> {
    const deadlineMs = performance.now() + this.target.launch!.readyTimeoutS * 1000;
    while (!(await isListening(address))) {
      if (this.exit)
        throw this.failure(`${this.exit} before it listened on ${address.host}`, 'Fix its command.');
      if (performance.now() > deadlineMs) return false;
      await sleep(POLL_MS);
      signal.throwIfAborted();
    }
    return true;
  }

  private spawn(port: number, env: Env): void {
    const { command, cwd } = this.target.launch!;
    const [file, ...args] = [command].flat().map((word) => withPort(word, port));
    this.child = spawn(file!, args, {
      cwd,
      env: { ...env, PORT: String(port) },
      shell: typeof command === 'string',
      // A group of its own lets us stop the shell's children too, and keeps Ctrl-C from cutting calls first.
      detached: process.platform !== 'win32',
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    process.on('exit', this.killAll);
    for (const stream of [this.child.stdout, this.child.stderr]) {
      stream?.setEncoding('utf8').on('data', (text: string) => this.keep(text));
    }
    this.child.on('error', (error) => {
      this.exit = `could not start (${error.message})`;
    });
    this.child.on('close', (code, signal) => {
      this.exit ??= `exited with ${signal ?? `code ${code}`}`;
    });
  }

  private keep(text: string): void {
    this.outputSoFar += text;
    if (this.outputSoFar.length < 2 * KEPT_OUTPUT_CHARACTERS) return;
    // Masked before the cut, which could otherwise split a secret and leave its end readable.
    this.outputSoFar = this.output.slice(-KEPT_OUTPUT_CHARACTERS);
  }

  private failure(cause: string, remedy: string): CallbackError {
    const lastLines = this.output.trim().split(/\r?\n/).slice(-SHOWN_OUTPUT_LINES).join(' | ');
    const said = lastLines ? ` It printed: ${printable(lastLines, 800)}` : ` ${remedy}`;
    return new CallbackError(`The agent "${this.target.label}" ${cause}.${said}`);
  }

  private readonly killAll = (): void => this.signalAll('SIGKILL');

  private signalAll(signal: NodeJS.Signals): void {
    const pid = this.child?.pid;
    if (pid === undefined) return;
    try {
      if (process.platform === 'win32') spawnSync('taskkill', ['/pid', String(pid), '/t', '/f']);
      else process.kill(-pid, signal);
    } catch {
      // The group has already gone.
    }
  }
}
