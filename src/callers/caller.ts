import type { CallEvent, EndReason, EventOf } from '../core/events.ts';
import type { Sound } from '../core/plan.ts';
import type { Keys } from '../core/turns.ts';

/** What the caller knows of the agent at the start of a frame. */
export interface AgentView {
  /** Speech detection lags, so quiet is known only up to here. */
  heardUntilS: number;
  /** Where speech last began after a pause. */
  onsetS: number | undefined;
  lastSoundS: number | undefined;
  /** Whether the agent is making sound at this very moment. */
  isSounding(): boolean;
  /** Whether sound has arrived that is yet to play. */
  hasQueuedSound(): boolean;
  /** What it has said since a moment, piece by piece. `undefined` while some of that is still being recognised. */
  wordsSince(fromS: number): string[] | undefined;
}

export type SpeechNotes = Pick<
  EventOf<'caller_speech'>,
  'kind' | 'line' | 'is_blind' | 'chaos_id' | 'anchor' | 'agent_turn' | 'offset_s'
>;

export type KeyNotes = Pick<EventOf<'caller_keys'>, 'chaos_id' | 'line'>;

/** What a caller can do. */
export interface CallerActions {
  /** Starts a sound at `atS`, within the coming frame, and returns the time at which it will end. */
  speak(sound: Sound, atS: number, notes: SpeechNotes): number;
  /** Presses keys from `atS` on, and returns the time at which the last is released. */
  press(keys: Keys, atS: number, notes: KeyNotes): number;
  hangUp(reason: EndReason, detail?: string): void;
  log(event: CallEvent): void;
}

export interface Caller {
  /** Called at the start of every frame. */
  step(nowS: number, agent: AgentView): void;
}
