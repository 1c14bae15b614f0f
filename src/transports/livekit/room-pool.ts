import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import type { Line, LineListener } from '../../core/line.ts';
import { packagePath } from '../../package.ts';
import { type Command, machineMs, type News, type Seat } from './messages.ts';

const LEAVE_TIMEOUT_MS = 2000;

/** A `no_connection` that it reports has a detail that continues "Cannot connect to …:". */
export interface RoomListener extends LineListener {
  /** We are in the room, or somebody else is too. */
  progress?(reached: 'joined' | 'company'): void;
}

/**
 * Gives each stay in a room a process to itself. Joining blocks LiveKit's library for tens of milliseconds,
 * which would deepen the jitter buffers of all other calls for seconds. It is native code, and it also prints.
 */
export class RoomPool {
  private readonly all = new Set<ChildProcess>();
  private readonly idle = new Set<ChildProcess>();

  join(seat: Seat, listener: RoomListener): Line {
    const [child = this.start()] = this.idle;
    this.idle.delete(child);
    return new RoomLine(child, seat, listener, () => this.idle.add(child));
  }

  async close(): Promise<void> {
    await Promise.all([...this.all].map(stop));
  }

  private start(): ChildProcess {
    const child = fork(packagePath('dist', 'src', 'transports', 'livekit', 'room-process.js'), {
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      execArgv: [],
    });
    this.all.add(child);
    // A message to a process that has died is an error, and its exit says all that there is to say.
    child.on('error', () => {});
    child.on('exit', () => {
      this.all.delete(child);
      this.idle.delete(child);
    });
    return child;
  }
}

async function stop(child: ChildProcess): Promise<void> {
  if (child.kill('SIGKILL')) await once(child, 'exit');
}

class RoomLine implements Line {
  private leaving: Promise<undefined> | undefined;
  private onLeft: (cleanly: boolean) => void = () => {};
  private hasJoined = false;
  private ended = false;

  constructor(
    private readonly child: ChildProcess,
    seat: Seat,
    private readonly listener: RoomListener,
    private readonly release: () => void,
  ) {
    child.on('message', this.onNews).on('exit', this.onExit);
    this.command({ type: 'join', ...seat });
  }

  send(samples: Int16Array): void {
    this.command({ type: 'audio', samples, sentAtMs: machineMs() });
  }

  press(key: string): void {
    this.command({ type: 'key', key });
  }

  hangUp(): Promise<undefined> {
    this.ended = true;
    this.leaving ??= this.leave();
    return this.leaving;
  }

  private command(command: Command): void {
    if (this.child.connected && !this.leaving) this.child.send(command);
  }

  private async leave(): Promise<undefined> {
    const cleanly = await new Promise<boolean>((resolve) => {
      if (!this.hasJoined || !this.child.connected) return resolve(false);
      const deadline = setTimeout(resolve, LEAVE_TIMEOUT_MS, false);
      this.onLeft = (isClean) => {
        clearTimeout(deadline);
        resolve(isClean);
      };
      this.command({ type: 'leave' });
    });
    this.child.off('message', this.onNews).off('exit', this.onExit);
    if (cleanly) this.release();
    else await stop(this.child);
  }

  private readonly onNews = (news: News): void => {
    const { listener } = this;
    if (news.type === 'left') this.onLeft(news.cleanly);
    if (this.ended) return;
    if (news.type === 'audio') listener.trackAudio(news.track, news.samples, machineMs() - news.playedAtMs);
    else if (news.type === 'late') listener.late(news.lateMs);
    else if (news.type === 'report') listener.report(news.report);
    else if (news.type === 'opened') listener.opened();
    else if (news.type === 'progress') {
      this.hasJoined = true;
      listener.progress?.(news.reached);
    } else if (news.type === 'closed') {
      this.ended = true;
      listener.closed(news.end);
    }
  };

  private readonly onExit = (code: number | null, signal: string | null): void => {
    this.onLeft(false);
    if (this.ended) return;
    this.ended = true;
    const detail = `Callback's LiveKit process ended with ${signal ?? `code ${code}`}. Run \`callback doctor\` to find the cause.`;
    this.listener.closed({ reason: 'aborted', detail });
  };
}
