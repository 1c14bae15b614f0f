import { z } from 'zod';
import { audioPath, spokenText } from '../core/fields.ts';
import type { Sound } from '../core/plan.ts';
import { pick } from '../core/random.ts';
import { defineDisturbance } from './disturbance.ts';
import { agentTurnFields, agentTurnGate, needsTurn } from './triggers.ts';

const oneOrMore = (item: z.ZodString) => z.union([item, z.array(item).min(1).max(100)]).optional();

const schema = z
  .strictObject({
    ...agentTurnFields(1.2),
    say: oneOrMore(spokenText()).describe(
      'A phrase, or a list for the seed to pick from. By default "mm-hmm".',
    ),
    audio: oneOrMore(audioPath()).describe('A WAV file, or a list of them, to play instead.'),
  })
  .check(needsTurn)
  .describe('A short acknowledgement while the agent speaks. The agent should talk through it.');

function sounds({ say = [], audio = [] }: z.infer<typeof schema>): Sound[] {
  const given = [
    ...[say].flat().map((text) => ({ say: text })),
    ...[audio].flat().map((path) => ({ audio: path })),
  ];
  return given.length > 0 ? given : [{ say: 'mm-hmm' }];
}

export const backchannel = defineDisturbance({
  schema,
  sounds,
  start(params, { random }) {
    const gate = agentTurnGate(params);
    return {
      interject(turn, nowS) {
        const atS = gate(turn, nowS);
        return atS === undefined
          ? undefined
          : { sound: pick(random, sounds(params)), atS, takesFloor: false };
      },
    };
  },
});
