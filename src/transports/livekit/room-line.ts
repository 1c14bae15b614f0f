import type { Line, LineListener } from '../../core/line.ts';
import { type Command, machineMs, type News, packAudio, type Seat, unpackAudio } from './messages.ts';

const LEAVE_TIMEOUT_MS = 2000;

/** A `no_connection` that it is told of has a detail that continues "Cannot connect to …:". */
export interface RoomListener
  extends Pick<LineListener, 'opened' | 'trackAudio' | 'report' | 'late' | 'closed'> {
  /** We are in the room, or somebody else is too. */
  progress?(reached: 'joined' | 'company'): void;
}

interface Process {
  command(command: Command): void;
  release(cleanly: boolean): void;
}

/** One stay in a room, from outside the process that holds it. */
export class RoomLine implements Line {
  private readonly gone: Promise<undefined>;
  /** Resolves to whether the room was left cleanly. */
  private readonly left = Promise.withResolvers<boolean>();
  private deadline: NodeJS.Timeout | undefined;
  private ended = false;

  constructor(
    seat: Seat,
    private readonly listener: RoomListener,
    private readonly process: Process,
  ) {
    this.gone = this.left.promise.then((cleanly) => void process.release(cleanly));
    process.command({ type: 'join', ...seat });
  }

  send(samples: Int16Array): void {
    if (!this.ended) this.process.command({ type: 'audio', pcm: packAudio(samples), sentAtMs: machineMs() });
  }

  press(key: string): void {
    if (!this.ended) this.process.command({ type: 'key', key });
  }

  async hangUp(): Promise<undefined> {
    this.ended = true;
    this.process.command({ type: 'leave' });
    this.deadline ??= setTimeout(this.left.resolve, LEAVE_TIMEOUT_MS, false);
    await this.gone;
    clearTimeout(this.deadline);
  }

  hear(news: News): void {
    const { listener } = this;
    if (news.type === 'left') this.left.resolve(news.cleanly);
    if (this.ended) return;
    if (news.type === 'audio')
      listener.trackAudio(news.track, unpackAudio(news.pcm), machineMs() - news.playedAtMs);
    else if (news.type === 'late') listener.late(news.lateMs);
    else if (news.type === 'report') listener.report(news.report);
    else if (news.type === 'opened') listener.opened();
    else if (news.type === 'progress') listener.progress?.(news.reached);
    else if (news.type === 'closed') {
      this.ended = true;
      listener.closed(news.end);
    }
  }
}
