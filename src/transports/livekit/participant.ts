import {
  AudioStream,
  DisconnectReason,
  type Participant,
  ParticipantKind,
  type RemoteParticipant,
  type RemoteTrack,
  type RemoteTrackPublication,
  Room,
  RoomEvent,
  type TextStreamReader,
  TrackKind,
} from '@livekit/rtc-node';
import { meanPower, powerToDb } from '../../audio/level.ts';
import { explain } from '../../core/errors.ts';
import type { LineEnd } from '../../core/line.ts';
import { FRAME_MS, FRAME_SAMPLES, SAMPLE_RATE_HZ } from '../../core/time.ts';
import { lostInMidCall, machineMs, type News, packAudio, type Seat } from './messages.ts';
import { Microphone } from './microphone.ts';
import { TrackClock } from './track-clock.ts';

const KEYS = '0123456789*#ABCD';
const STATE_ATTRIBUTE = 'lk.agent.state';
/** An agent that never subscribes is deaf, which is for the call to show. */
const SUBSCRIBER_WAIT_MS = 1000;
const PUBLISHER_WAIT_MS = 3000;
const AUDIBLE_DB = -70;
const NOTED_LATE_MS = 5;
const MAX_TRACKS = 16;
const MAX_TRANSCRIPT_BYTES = 2 ** 20;
const DELIBERATE_ENDS: (DisconnectReason | undefined)[] = [
  DisconnectReason.CLIENT_INITIATED,
  DisconnectReason.PARTICIPANT_REMOVED,
  DisconnectReason.ROOM_DELETED,
  DisconnectReason.ROOM_CLOSED,
];

/** One stay in one room: we publish a microphone, and pass on all that the other side plays and tells. */
export class RoomParticipant {
  private readonly room = new Room();
  private readonly microphone = new Microphone((error) => this.lose(`its track failed (${explain(error)})`));
  /** Those whose audio we take. The call is over when the last has left. */
  private readonly speakers = new Set<string>();
  private joining: Promise<void> | undefined;
  private trackCount = 0;
  private firstAudioAtMs: number | undefined;
  private listenedToAtMs: number | undefined;
  private isPublished = false;
  private opened = false;
  private ended = false;

  constructor(
    private readonly seat: Seat,
    private readonly tell: (news: News) => void,
  ) {
    this.room
      .on(RoomEvent.ParticipantConnected, (other) => this.meet(other))
      .on(RoomEvent.ParticipantDisconnected, (other) => this.onLeft(other))
      .on(RoomEvent.ParticipantAttributesChanged, (changed, other) => this.tellState(changed, other))
      .on(RoomEvent.TrackPublished, (publication, other) => this.subscribe(publication, other))
      .on(RoomEvent.TrackSubscribed, (track, _, other) => void this.listen(track, other))
      .on(RoomEvent.LocalTrackSubscribed, () => {
        this.listenedToAtMs ??= machineMs();
      })
      // The library would resume, but nothing that was timed across the gap could be trusted.
      .on(RoomEvent.Reconnecting, () => this.lose('the server stopped answering'))
      .on(RoomEvent.Disconnected, (reason) => this.onDisconnected(reason, 'the server dropped the caller'));
    this.room.registerTextStreamHandler('lk.transcription', (reader, { identity }) => {
      void this.transcribe(reader, identity);
    });
  }

  join(): void {
    this.joining = this.enter();
  }

  send(samples: Int16Array, sentAtMs: number): void {
    if (this.ended) return;
    const lateMs = machineMs() - sentAtMs;
    if (lateMs > NOTED_LATE_MS) this.tell({ type: 'late', lateMs });
    this.microphone.send(samples);
  }

  press(key: string): void {
    this.room.localParticipant
      ?.publishDtmf(KEYS.indexOf(key), key)
      .catch((error) => this.lose(`a key could not be sent (${explain(error)})`));
  }

  /** Resolves to whether nothing of this stay is left behind in the process. */
  async leave(): Promise<boolean> {
    this.ended = true;
    await this.joining;
    const isClean = this.isPublished && this.room.isConnected;
    await this.microphone.close();
    await this.room.disconnect();
    return isClean;
  }

  private async enter(): Promise<void> {
    try {
      const dataStream = { maxPayloadByteLength: MAX_TRANSCRIPT_BYTES };
      // Agents start to speak once they are subscribed to, so that waits until the microphone is there.
      await this.room.connect(this.seat.url, this.seat.token, {
        autoSubscribe: false,
        dynacast: false,
        dataStream,
      });
      await this.microphone.publish(this.room.localParticipant!);
    } catch (error) {
      const remedy = "Check that this machine can reach the server's UDP or TCP media ports.";
      this.close({
        reason: 'no_connection',
        detail: `the room could not be joined (${explain(error)}). ${remedy}`,
      });
      return;
    }
    this.isPublished = true;
    this.tell({ type: 'progress', reached: 'joined' });
    for (const other of this.room.remoteParticipants.values()) this.meet(other);
    this.idle(machineMs());
  }

  /** A track reaches others only once it carries packets, so there is silence until the call takes over. */
  private idle(dueMs: number): void {
    if (this.opened || this.ended) return;
    if (this.isAgentReady()) {
      this.open();
      return;
    }
    this.microphone.send(new Int16Array(FRAME_SAMPLES));
    setTimeout(() => this.idle(dueMs + FRAME_MS), Math.max(0, dueMs + FRAME_MS - machineMs()));
  }

  private isAgentReady(): boolean {
    const sinceMs = (atMs: number | undefined): number => machineMs() - (atMs ?? Number.POSITIVE_INFINITY);
    if (this.firstAudioAtMs !== undefined) {
      return this.listenedToAtMs !== undefined || sinceMs(this.firstAudioAtMs) >= SUBSCRIBER_WAIT_MS;
    }
    if (sinceMs(this.listenedToAtMs) < PUBLISHER_WAIT_MS) return false;
    // Some agents publish only when they first speak. A dispatched worker is more likely still starting.
    const listeners = [...this.room.remoteParticipants.values()].filter((other) => this.isHeard(other));
    if (listeners.some(({ kind }) => kind === ParticipantKind.AGENT)) return false;
    for (const { identity } of listeners) this.speakers.add(identity);
    return listeners.length > 0;
  }

  private open(): void {
    this.opened = true;
    this.tell({ type: 'opened' });
  }

  private isHeard({ identity, attributes }: Participant): boolean {
    const { hears } = this.seat;
    return hears === undefined || identity === hears || attributes['lk.publish_on_behalf'] === hears;
  }

  private meet(other: RemoteParticipant): void {
    if (!this.isPublished || !this.isHeard(other)) return;
    this.tell({ type: 'progress', reached: 'company' });
    this.tellState(other.attributes, other);
    for (const publication of other.trackPublications.values()) this.subscribe(publication, other);
  }

  private tellState(attributes: Record<string, string>, other: Participant): void {
    const state = attributes[STATE_ATTRIBUTE];
    if (state && this.isHeard(other)) this.tell({ type: 'report', report: { type: 'agent_state', state } });
  }

  private subscribe(publication: RemoteTrackPublication, other: RemoteParticipant): void {
    if (this.isPublished && publication.kind === TrackKind.KIND_AUDIO && this.isHeard(other)) {
      publication.setSubscribed(true);
    }
  }

  private async listen(track: RemoteTrack, { identity }: RemoteParticipant): Promise<void> {
    this.speakers.add(identity);
    if (++this.trackCount > MAX_TRACKS) {
      this.close({
        reason: 'flood',
        detail: `The agent flooded the room with over ${MAX_TRACKS} audio tracks.`,
      });
    }
    const clock = new TrackClock();
    for await (const { data: samples } of new AudioStream(track, {
      sampleRate: SAMPLE_RATE_HZ,
      numChannels: 1,
      frameSizeMs: FRAME_MS,
    })) {
      if (this.ended) break;
      const playedAtMs = clock.playedAtMs(samples.length, machineMs());
      this.firstAudioAtMs ??= playedAtMs;
      if (!this.opened && powerToDb(meanPower(samples)) > AUDIBLE_DB) this.open();
      if (this.opened)
        this.tell({ type: 'audio', track: track.sid ?? identity, pcm: packAudio(samples), playedAtMs });
    }
    this.trackCount--;
  }

  /** The agent's words come as one stream for each reply. Ours come whole at each update, and under our identity. */
  private async transcribe(reader: TextStreamReader, identity: string): Promise<void> {
    const speaker = identity === this.room.localParticipant?.identity ? 'caller' : 'agent';
    const isDraft = speaker === 'caller' && reader.info.attributes?.['lk.transcription_final'] !== 'true';
    let text = '';
    try {
      for await (const piece of reader) text += piece;
    } catch {
      // The agent left in mid-sentence. What it had said still counts.
    }
    if (isDraft || !text.trim()) return;
    this.tell({ type: 'report', report: { type: 'agent_transcript', speaker, text: text.trim() } });
  }

  private onLeft(other: RemoteParticipant): void {
    if (this.speakers.delete(other.identity) && this.speakers.size === 0) {
      this.onDisconnected(other.disconnectReason, 'the agent dropped out of the room');
    }
  }

  private onDisconnected(reason: DisconnectReason | undefined, what: string): void {
    if (!DELIBERATE_ENDS.includes(reason)) this.lose(`${what} (${DisconnectReason[reason ?? 0]})`);
    else if (this.opened) this.close({ reason: 'agent_hangup' });
    else this.lose("the agent ended the call before it had any audio to send. See the agent's own log");
  }

  private lose(cause: string): void {
    if (!this.opened) this.close({ reason: 'no_connection', detail: `${cause}.` });
    else this.close({ reason: 'connection_lost', detail: lostInMidCall(cause) });
  }

  private close(end: LineEnd): void {
    if (this.ended) return;
    this.ended = true;
    this.tell({ type: 'closed', end });
  }
}
