import { z } from 'zod';
import type { Problem } from '../core/errors.ts';
import type { Expectations } from '../core/expectations.ts';
import type { Config } from './config-schema.ts';
import { criteriaOf } from './criteria.ts';
import { type ExpectFile, expectSchema } from './expect-schema.ts';
import { resolveExpectations } from './expectations.ts';
import { validate } from './validate.ts';
import { documentOf, readYamlFile } from './yaml-file.ts';

/** What calls that are already over are held to. */
export interface Standard extends Pick<ExpectFile, 'profile' | 'thresholds'> {
  words: Omit<Expectations, 'state'>;
  /** Whether it also asked for an end state, which it is too late to check. */
  hadState: boolean;
}

/** From the `expect` of a scenario or of any other YAML file, or from the same data. */
export function readStandard(
  source: string | object,
  { language, config }: { language: string; config: Config },
  problems: Problem[],
): Standard | undefined {
  const known = problems.length;
  const [document] =
    typeof source === 'string'
      ? readYamlFile(source, problems)
      : documentOf({ expect: source }, 'expect', problems);
  if (!document && problems.length === known)
    problems.push({
      file: String(source),
      line: 1,
      column: 1,
      message: 'The file is empty. It needs an "expect".',
    });
  const expect = document && validate(z.object({ expect: expectSchema }), document, problems)?.expect;
  if (!expect) return undefined;
  const report = (path: readonly PropertyKey[], message: string): void =>
    void problems.push(document.problem(path, message));
  const { state, facts, ...wording } = resolveExpectations(expect, language, report);
  const criteria = criteriaOf({ expect, isJudged: config.providers.judge !== undefined }, config.criteria);
  const words = { ...wording, criteria, facts: facts.filter((fact) => fact.state === undefined) };
  return { profile: expect.profile, thresholds: expect.thresholds, words, hadState: state !== undefined };
}
