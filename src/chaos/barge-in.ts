import { z } from 'zod';
import { audioPath, spokenText } from '../core/fields.ts';
import { defineDisturbance } from './disturbance.ts';
import { agentTurnFields, agentTurnGate, exactlyOneOf, needsTurn } from './triggers.ts';

export const bargeIn = defineDisturbance({
  schema: z
    .strictObject({
      ...agentTurnFields(0.8),
      say: spokenText().optional().describe('What the caller says.'),
      audio: audioPath().optional().describe('A WAV file to play instead.'),
    })
    .check(needsTurn, exactlyOneOf('say', 'audio'))
    .describe('The caller cuts in while the agent speaks. The agent should stop, then answer.'),

  sounds: ({ say, audio }) => [{ say, audio }],

  start(params) {
    const gate = agentTurnGate(params);
    return {
      interject(turn, nowS) {
        // Cutting in on every answer to a cut-in would never let the script go on.
        if (params.every !== undefined && turn.answersBargeIn) return undefined;
        const atS = gate(turn, nowS);
        return atS === undefined
          ? undefined
          : { sound: { say: params.say, audio: params.audio }, atS, takesFloor: true };
      },
    };
  },
});
