import { readWords } from '../analysis/words/read-words.ts';
import type { CallRecord, Reading } from '../core/heard.ts';
import { type SecondLookPaths, secondLookAt } from '../speech/second-look.ts';
import { RunFolder } from '../store/run-folder.ts';

export interface ReadTask {
  runPath: string;
  record: CallRecord;
  paths: SecondLookPaths;
}

export async function read({ runPath, record, paths }: ReadTask): Promise<Reading[]> {
  const agent = await new RunFolder(runPath).recording(record.plan.id).read('agent');
  return readWords(record, secondLookAt(agent, record.plan.language, paths));
}

export { loadSecondLook as load } from '../speech/second-look.ts';
