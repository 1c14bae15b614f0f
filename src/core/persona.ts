import { z } from 'zod';

/** Chaos that picks its own turns counts on this many. */
export const USUAL_PERSONA_LINES = 3;

export const PATIENCE = { low: 2, medium: 4, high: 8 };

/** A caller who improvises. */
export const personaSchema = z.object({
  who: z.string().optional(),
  goal: z.string().optional(),
  knows: z.record(z.string(), z.unknown()).default({}),
  /** How many exchanges may lead nowhere. */
  patience: z.int(),
  style: z.string().optional(),
  max_turns: z.int(),
});
export type Persona = z.infer<typeof personaSchema>;

/** What a line of a persona's has besides its words. */
export const personaNotes = {
  /** What the agent had said since the line before. */
  follows: z.string().optional(),
  /** Why a guard, and not the model, said goodbye. */
  gave_up: z.enum(['patience', 'max_turns', 'repeating']).optional(),
};

const personaLineSchema = z.object({ say: z.string(), ...personaNotes });
export type PersonaLine = z.infer<typeof personaLineSchema>;

/** One trial's lines, kept to be said again without the model. */
export const recordedCallerSchema = z.object({
  format: z.literal(1),
  /** A hash of all in the scenario that the lines depend on. */
  persona: z.string(),
  model: z.string(),
  lines: z.array(personaLineSchema).min(1),
});
export type RecordedCaller = z.infer<typeof recordedCallerSchema>;

export const RECORDING_MODES = ['auto', 'record', 'replay', 'off'] as const;
export type RecordingMode = (typeof RECORDING_MODES)[number];

/** One side's words, up to where the other speaks. */
export interface Said {
  speaker: 'agent' | 'caller';
  text: string;
}
