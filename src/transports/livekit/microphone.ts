import {
  AudioFrame,
  AudioSource,
  LocalAudioTrack,
  type LocalParticipant,
  TrackPublishOptions,
  TrackSource,
} from '@livekit/rtc-node';
import { SAMPLE_RATE_HZ, toSamples } from '../../core/time.ts';

const PIECE_SAMPLES = toSamples(0.01);

/** Our track in a room. */
export class Microphone {
  /** With no queue, a frame is on its way as soon as it is sent, so the call's clock is the only one. */
  private readonly source = new AudioSource(SAMPLE_RATE_HZ, 1, 0);
  private sending: Promise<void> = Promise.resolve();

  constructor(private readonly onError: (error: unknown) => void) {}

  async publish(participant: LocalParticipant): Promise<void> {
    const track = LocalAudioTrack.createAudioTrack('microphone', this.source);
    // Agents ignore a track of any other source. Without DTX their jitter buffer stays as deep in silence.
    const options = new TrackPublishOptions({
      source: TrackSource.SOURCE_MICROPHONE,
      dtx: false,
      red: false,
    });
    await participant.publishTrack(track, options);
  }

  send(samples: Int16Array): void {
    for (let at = 0; at < samples.length; at += PIECE_SAMPLES) {
      // A copy, since the library reads from the start of an array's buffer. It takes exactly 10 ms at a time.
      const piece = new AudioFrame(samples.slice(at, at + PIECE_SAMPLES), SAMPLE_RATE_HZ, 1, PIECE_SAMPLES);
      this.sending = this.sending.then(() => this.source.captureFrame(piece)).catch(this.onError);
    }
  }

  async close(): Promise<void> {
    await this.sending;
    await this.source.close();
  }
}
