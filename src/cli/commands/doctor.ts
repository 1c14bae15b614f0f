import { formatProblem, type Problem } from '../../core/errors.ts';
import { plural, printable } from '../../core/text.ts';
import { diagnose } from '../../runner/doctor.ts';
import { type ConfigFlag, projectFor } from '../../scenario/open-project.ts';
import type { DialFlags } from '../../scenario/targets.ts';
import { interruptSignal } from '../interrupt.ts';
import { Progress } from '../progress.ts';
import { colors } from '../terminal.ts';

interface DoctorFlags extends ConfigFlag, DialFlags {
  download?: boolean;
  agent?: string;
}

const MARKS = {
  ok: colors.green('ok     '),
  later: colors.yellow('later  '),
  problem: colors.red('problem'),
};

export default async function doctor({ download = false, agent, ...flags }: DoctorFlags): Promise<number> {
  const problems: Problem[] = [];
  const project = projectFor(flags, problems);
  for (const problem of problems) console.log(`${MARKS.problem} ${formatProblem(problem)}`);
  // Fetching models ahead of time, as in a CI image, must not need the agent to be up.
  const configured = download ? [] : Object.keys(project.config.targets);
  const agents = agent === undefined ? configured : [agent];

  const progress = new Progress();
  const options = {
    project,
    env: project.env,
    download,
    agents,
    flags,
    signal: interruptSignal(),
    onDownload: progress.download,
  };
  let problemCount = problems.length;
  try {
    for await (const { subject, state, detail } of diagnose(options)) {
      if (state === 'problem') problemCount++;
      progress.log(`${MARKS[state]} ${printable(`${subject}: ${detail}`)}`);
    }
  } finally {
    progress.stop();
  }
  console.log(problemCount === 0 ? '\nReady.' : `\n${plural(problemCount, 'problem')}.`);
  return problemCount === 0 ? 0 : 2;
}
