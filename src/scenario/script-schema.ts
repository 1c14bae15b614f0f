import { z } from 'zod';
import { alwaysChecked, countGiven } from '../chaos/triggers.ts';
import { audioPath, keypadKeys, number, spokenText } from '../core/fields.ts';
import type { Branch, ScriptLine } from '../core/plan.ts';
import { phraseOrPattern } from './expect-schema.ts';
import type { Path, Report } from './yaml-file.ts';

export const MAX_LINES = 500;
const DEFAULT_WAIT_S = 10;

interface StepFields {
  say?: string;
  audio?: string;
  text?: string;
  press?: string;
  wait_for?: string;
  timeout_s?: number;
  if?: string;
  then?: Step | Step[];
  else?: Step | Step[];
}
export type Step = string | StepFields;

function whyNoStep(step: StepFields): string | undefined {
  const soundCount = countGiven(step, ['say', 'audio', 'press']);
  if (countGiven(step, ['if', 'then', 'else']) > 0) {
    const isWhole = step.if !== undefined && step.then !== undefined;
    return isWhole && soundCount === 0
      ? undefined
      : 'is a branch, so it needs "if" and "then", and has its lines under "then" and "else".';
  }
  const isWait = soundCount === 0 && step.wait_for !== undefined;
  return soundCount === 1 || isWait ? undefined : 'needs one of "say", "audio" and "press", and no more.';
}

const steps = (): z.ZodType<Step | Step[]> => z.lazy(() => z.union([stepSchema, z.array(stepSchema).min(1)]));

export const stepFieldsSchema = z
  .strictObject({
    say: spokenText().optional().describe('The words to speak.'),
    audio: audioPath().optional().describe('A WAV file to play, relative to this file.'),
    text: z.string().optional().describe('The words in that file, for the report.'),
    press: keypadKeys()
      .optional()
      .describe('Keys to press in place of speaking, as tones and as keypad events.'),
    wait_for: phraseOrPattern()
      .optional()
      .describe('Hold this line, or the next, until the agent has said this phrase or pattern.'),
    timeout_s: number(z.number().positive().max(600))
      .optional()
      .describe(`How long to wait for that. By default ${DEFAULT_WAIT_S}.`),
    if: phraseOrPattern().optional().describe("A phrase or pattern to look for in the agent's last reply."),
    // biome-ignore lint/suspicious/noThenProperty: it is the key that users expect, and never holds a function
    then: steps().optional().describe('The line or lines to say if it is there.'),
    else: steps().optional().describe('Those to say if it is not.'),
  })
  .check(
    z.refine((step) => whyNoStep(step as StepFields) === undefined, {
      error: ({ input }) => whyNoStep(input as StepFields),
      ...alwaysChecked,
    }),
  );

export const stepSchema: z.ZodType<Step> = z.union([spokenText(), stepFieldsSchema]);

/** Numbers the lines from top to bottom, through both parts of each branch. */
export function flattenScript(
  written: readonly Step[],
  report: Report,
): { script: ScriptLine[]; branches: Branch[] } {
  const script: ScriptLine[] = [];
  const branches: Branch[] = [];
  const add = (list: readonly Step[], listPath: Path): void => {
    let carried: ScriptLine['wait_for'];
    for (const [index, item] of list.entries()) {
      const step = typeof item === 'string' ? { say: item } : item;
      const { say, audio, text, press, wait_for: says, timeout_s = DEFAULT_WAIT_S } = step;
      const path = [...listPath, index];
      const wait_for = says === undefined ? carried : { says, timeout_s };
      const isWait = countGiven(step, ['if', 'say', 'audio', 'press']) === 0;
      if (carried && says !== undefined)
        report(path, 'Two waits follow each other. Join them in one pattern, or put a line between.');
      carried = isWait ? wait_for : undefined;
      if (step.if !== undefined) {
        const branch = { wait_for, says: step.if, first_line: script.length + 1, else_line: 0, end_line: 0 };
        branches.push(branch);
        add([step.then!].flat(), [...path, 'then']);
        branch.else_line = script.length + 1;
        add([step.else ?? []].flat(), [...path, 'else']);
        branch.end_line = script.length + 1;
      } else if (!isWait) script.push({ say, audio, text, press, wait_for });
      else if (index === list.length - 1) {
        report(
          path,
          'A wait_for holds back the next line, and none follows this. Add one, or use expect.must_say.',
        );
      }
    }
  };
  add(written, ['caller', 'script']);
  if (script.length > MAX_LINES)
    report(['caller', 'script'], `A script can have ${MAX_LINES} lines at most. Split it.`);
  return { script, branches };
}
