import { randomUUID } from 'node:crypto';
import type { AgentReport } from '../../core/events.ts';
import { asText, parseJson, type Unchecked } from '../wire.ts';
import { encodeFrame } from './frames.ts';

export const RTVI_LABEL = 'rtvi-ai';
export const RTVI_VERSION = '2.1.0';

const STATES = /^(bot-ready|bot-interrupted|(bot|user)-(started|stopped)-speaking)$/;
/** Sent for each token or many times a second, or said again by a message that is logged. */
const CHATTER =
  /^(bot-(llm|tts)-|vad-user-)|-(audio-level|raw-text)$|^(metrics|user-input|user-llm-text|llm-function-call-started)$/;

export function rtviFrame(type: string, data?: object, id: string = randomUUID()): Uint8Array {
  return encodeFrame({ message: { data: JSON.stringify({ label: RTVI_LABEL, type, id, data }) } });
}

function toolCall(phase: 'started' | 'finished' | 'cancelled', data: Unchecked): AgentReport {
  const asJson = (value: unknown): string | undefined =>
    value === undefined || value === null ? undefined : JSON.stringify(value);
  return {
    type: 'tool_call',
    phase,
    id: asText(data?.tool_call_id),
    name: asText(data?.function_name),
    arguments: asJson(data?.arguments ?? data?.args),
    result: asJson(data?.result),
  };
}

/** Turns one call's RTVI messages into what is worth logging. */
export class RtviReader {
  /** A bot may give each sentence in two kinds of message. The kind that comes first is the one that is logged. */
  private sentenceType: string | undefined;

  read(json: string): AgentReport | undefined {
    const message = parseJson(json);
    const type = asText(message?.label) === RTVI_LABEL ? (asText(message?.type) ?? '') : '';
    const data = message?.data;
    if (CHATTER.test(type)) return undefined;
    if (STATES.test(type)) return { type: 'agent_state', state: type };
    switch (type) {
      case 'user-transcription':
        return data?.final
          ? { type: 'agent_transcript', speaker: 'caller', text: asText(data.text) ?? '' }
          : undefined;
      case 'bot-output':
      case 'bot-transcription':
        return this.sentence(type, data);
      case 'llm-function-call':
      case 'llm-function-call-in-progress':
        return toolCall('started', data);
      case 'llm-function-call-stopped':
        return toolCall(data?.cancelled ? 'cancelled' : 'finished', data);
      default:
        return { type: 'agent_message', text: json };
    }
  }

  private sentence(type: string, data: Unchecked): AgentReport | undefined {
    // After a sentence is announced, it comes again as progress, or word by word.
    const isNew = (asText(data?.spoken_status) ?? 'new') === 'new' && asText(data?.aggregated_by) !== 'word';
    if (!isNew) return undefined;
    this.sentenceType ??= type;
    if (type !== this.sentenceType) return undefined;
    return { type: 'agent_transcript', speaker: 'agent', text: asText(data?.text)?.trim() ?? '' };
  }
}
