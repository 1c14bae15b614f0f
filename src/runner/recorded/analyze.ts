import { statSync } from 'node:fs';
import { explain } from '../../core/errors.ts';
import { expectationsSchema } from '../../core/expectations.ts';
import { thresholdsSchema } from '../../core/limits.ts';
import { callId, type Plan } from '../../core/plan.ts';
import type { ProfileName } from '../../core/profiles.ts';
import { printable } from '../../core/text.ts';
import { SAMPLE_RATE_HZ } from '../../core/time.ts';
import { shownPath } from '../../files.ts';
import { type ChosenLimits, chooseLimits } from '../../scenario/choose-limits.ts';
import type { Config } from '../../scenario/config-schema.ts';
import { howHeard } from '../../scenario/plan-calls.ts';
import type { Project } from '../../scenario/project.ts';
import type { Standard } from '../../scenario/standard.ts';
import { MOST_PROCESSES } from '../cores.ts';
import { noteMissingAudio } from '../follow-up.ts';
import { Jury } from '../jury.ts';
import { Recordings } from '../recordings.ts';
import type { RunOptions } from '../run-options.ts';
import { closeRun, type FinishedRun, openRun } from '../run-record.ts';
import type { FoundCall } from './find-calls.ts';
import { Listener } from './listener.ts';

/** Encoding takes longer than all else but words. This much of it is not noticed. */
const MAX_PASSED_AUDIO_S = 600;
/** Less is a few minutes at most, which is heard in one part. */
const SHORT_FILE_BYTES = 2e6;
const NOTICES = {
  hangUp: 'A recording does not show who hung up, so early_hangup was not checked.',
  noWords:
    'No words were recognised, so repeated_speech, spurious_reply and silence_reprompt were not checked.',
};
export const STATE_LEFT_OUT =
  'The end state in "expect" was left out, as it can be asked for only just after a call.';

export interface Analysis {
  language: string;
  hearsWords: boolean;
  /** Whether to leave all the report's audio for later. */
  isSilent?: boolean;
  profile?: ProfileName;
  standard?: Standard;
}

export function limitsFor(
  { profile, standard }: Pick<Analysis, 'profile' | 'standard'>,
  { env, config }: Project,
): ChosenLimits {
  const thresholds = standard?.thresholds ?? thresholdsSchema.parse({});
  return chooseLimits(thresholds, env, profile ?? standard?.profile ?? config.profile);
}

/** The plan of a recorded call, as far as it is known before listening. */
export function blankPlan(
  { id, path }: FoundCall,
  analysis: Analysis,
  chosen: ChosenLimits,
  config: Config,
): Plan {
  return {
    format: 1,
    id: callId(id, 1),
    scenario: id,
    trial: 1,
    seed: 0,
    agent: printable(shownPath(path)),
    transport: { name: 'recording', delay_s: 0, calibrated_at: null },
    sample_rate: SAMPLE_RATE_HZ,
    language: analysis.language,
    ...howHeard(config),
    max_duration_s: 0,
    turn_wait_s: 0,
    speaks_first: false,
    script: [],
    branches: [],
    probe: {},
    chaos: [],
    clips: {},
    expect: expectationsSchema.parse(analysis.standard?.words ?? {}),
    limits: chosen.limits,
    profiled_limits: chosen.profiled,
  };
}

/** Judges users' recordings as calls of a new run. One that cannot be read is `not_run`, and the others go on. */
export async function analyzeRecordings(
  calls: readonly FoundCall[],
  analysis: Analysis,
  options: RunOptions,
): Promise<FinishedRun> {
  const { project, signal, observer } = options;
  const { hearsWords, standard } = analysis;
  const chosen = limitsFor(analysis, project);
  const planned = calls.map((call) => blankPlan(call, analysis, chosen, project.config));
  const notices = [
    ...chosen.notices,
    NOTICES.hangUp,
    ...(hearsWords ? [] : [NOTICES.noWords]),
    ...(standard?.hadState ? [STATE_LEFT_OUT] : []),
  ];
  const processCount =
    calls.length > 1 || statSync(calls[0]!.path).size > SHORT_FILE_BYTES ? MOST_PROCESSES : 1;
  const fetchOptions = { env: project.env, signal, onDownload: observer.download };
  const recordings = new Recordings(fetchOptions, calls.length);
  if (hearsWords) await recordings.models.fetchFor(planned.slice(0, 1));
  const jury = new Jury(options);
  await jury.prepare(planned);
  const run = await openRun({ planned, notices }, options);
  const { folder, ledger } = run;
  const listener = new Listener(folder, recordings, { callCount: calls.length, processCount, hearsWords });
  const close = () => Promise.all([listener.close(), recordings.close()]);
  signal.addEventListener('abort', close);

  let passedAudioS = 0;
  const queue = planned.entries();
  const lane = async (): Promise<void> => {
    for (const [index, blank] of queue) {
      if (signal.aborted) return;
      observer.callStarted(blank.id);
      try {
        const read = await recordings.withReadings(
          folder,
          await listener.listen(blank, calls[index]!.source),
        );
        const record = await jury.withOpinion(folder, read);
        await folder.writeRecord(record);
        const { result } = ledger.verdictSoFar(record);
        const isSpared = result.verdict === 'pass' && passedAudioS + result.duration_s > MAX_PASSED_AUDIO_S;
        if (!isSpared && !analysis.isSilent) {
          if (result.verdict === 'pass') passedAudioS += result.duration_s;
          await recordings.ensureMedia(folder, blank.id);
        }
        observer.callFinished(result);
      } catch (error) {
        await folder.removeCall(blank.id);
        observer.callFinished(ledger.excuse(blank, explain(signal.aborted ? signal.reason : error)));
      }
    }
  };
  await Promise.all(Array.from({ length: processCount }, lane)).finally(close);
  signal.removeEventListener('abort', close);
  noteMissingAudio(run);
  ledger.notice(options.models.spending.summary);
  return closeRun(folder, ledger.results(true, signal.aborted ? explain(signal.reason) : undefined));
}
