import { type ChildProcess, fork } from 'node:child_process';
import type { Line } from '../../core/line.ts';
import { packagePath } from '../../package.ts';
import type { Addressed, News, Seat } from './messages.ts';
import { RoomLine, type RoomListener } from './room-line.ts';

/** The library offers each event to every room of its process, so the work grows with the square of this. */
const ROOMS_PER_PROCESS = 4;

interface Host {
  child: ChildProcess;
  lines: Map<number, RoomLine>;
  /** The library never lets go of a room that was not left cleanly, so such a process gets no more. */
  isRetired: boolean;
}

/** Keeps LiveKit's library in child processes: it is native code, it prints, and its threads hold up an exit. */
export class RoomPool {
  private readonly hosts = new Set<Host>();
  private stayCount = 0;

  /** Starts the first process now, while no call is waiting for a frame. */
  constructor() {
    this.start();
  }

  join(seat: Seat, listener: RoomListener): Line {
    const hasRoom = ({ lines, isRetired }: Host): boolean => !isRetired && lines.size < ROOMS_PER_PROCESS;
    const host = [...this.hosts].find(hasRoom) ?? this.start();
    const stay = ++this.stayCount;
    const line = new RoomLine(seat, listener, {
      command: (command) => void (host.child.connected && host.child.send({ stay, ...command })),
      release: (cleanly) => {
        host.lines.delete(stay);
        host.isRetired ||= !cleanly;
        if (host.isRetired && host.lines.size === 0) host.child.kill('SIGKILL');
      },
    });
    host.lines.set(stay, line);
    return line;
  }

  async close(): Promise<void> {
    const closings = [...this.hosts].map(
      ({ child }) => new Promise((resolve) => child.once('close', resolve)),
    );
    for (const { child } of this.hosts) child.kill('SIGKILL');
    await Promise.all(closings);
  }

  private start(): Host {
    const child = fork(packagePath('dist', 'src', 'transports', 'livekit', 'room-process.js'), {
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
      execArgv: [],
    });
    const host: Host = { child, lines: new Map(), isRetired: false };
    this.hosts.add(host);
    child.on('message', (batch: Addressed<News>[]) => {
      for (const news of batch) host.lines.get(news.stay)?.hear(news);
    });
    // A message to a process that has died is an error, and its exit says all that there is to say.
    child.on('error', () => {});
    let lastWords = '';
    child.stderr!.setEncoding('utf8').on('data', (text: string) => {
      lastWords = /^\w*Error\b.*/m.exec(text)?.[0] ?? lastWords;
    });
    child.on('close', (code, signal) => {
      this.hosts.delete(host);
      const detail = `Callback's LiveKit process ended with ${signal ?? `code ${code}`}. ${lastWords}`.trim();
      for (const line of [...host.lines.values()]) {
        line.hear({ type: 'closed', end: { reason: 'aborted', detail } });
        line.hear({ type: 'left', cleanly: false });
      }
    });
    return host;
  }
}
