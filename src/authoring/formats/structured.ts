import { Fields } from '../fields.ts';
import { TestBuilder } from '../test-builder.ts';
import { autovoiceevalsScenario } from './autovoiceevals.ts';
import { liveKitScenario, pipecatScenario } from './frameworks.ts';
import { retellCall, transcriptTest, voicetestResult } from './transcripts.ts';
import { voicetestTest } from './voicetest.ts';

export interface Found {
  format: string;
  tests: TestBuilder[];
}

interface Format {
  name: string;
  /** A test in it has one of these keys. */
  signs: string[];
  read(fields: Fields, fallbackName: string): TestBuilder;
}

const FORMATS: Format[] = [
  { name: 'voicetest tests', signs: ['user_prompt'], read: voicetestTest },
  { name: 'Retell calls', signs: ['transcript_object', 'transcript_with_tool_calls'], read: retellCall },
  { name: 'voicetest results', signs: ['test_name', 'metric_results'], read: voicetestResult },
  { name: 'an autovoiceevals suite', signs: ['caller_script'], read: autovoiceevalsScenario },
  { name: 'LiveKit scenarios', signs: ['instructions'], read: liveKitScenario },
  { name: 'Pipecat scenarios', signs: ['turns', 'persona'], read: pipecatScenario },
];
/** The keys under which these tools keep a test, or a list of them. */
const HOLDERS = ['eval_suite', 'experiments', 'scenario', 'results', 'tests', 'test_cases', 'calls', 'call'];
const MAX_DEPTH = 4;

function formatOf(fields: Fields): Format | undefined {
  return FORMATS.find(({ signs }) => signs.some((key) => fields.has(key)));
}

function entriesIn(fields: Fields, depth: number): Fields[] {
  if (fields.has('scenarios')) {
    // Pipecat's keys at the top of a file are defaults. LiveKit has only a name there.
    return fields.maps('scenarios').map((one) => (one.has('instructions') ? one : one.over(fields)));
  }
  const holder = HOLDERS.find((key) => fields.has(key));
  if (formatOf(fields) || !holder || depth === MAX_DEPTH) return [fields];
  return fields.maps(holder).flatMap((inner) => entriesIn(inner, depth + 1));
}

/** The tests in the data of a JSON or YAML file, if it is one of the known tools'. */
export function structuredTests(data: unknown, fileName: string): Found | undefined {
  const tops = new Fields({ tops: data }).maps('tops');
  if (tops.length > 0 && tops.every((top) => top.has('role')))
    return { format: 'a transcript', tests: [transcriptTest(fileName, tops)] };
  const entries = tops.flatMap((top) => entriesIn(top, 0));
  const first = entries.map(formatOf).find(Boolean);
  if (!first) return undefined;
  const tests = entries.map((fields, index) => {
    const name = entries.length > 1 ? `${fileName} ${index + 1}` : fileName;
    // One that is empty is reported when it is written.
    return (
      formatOf(fields)?.read(fields, name) ??
      new TestBuilder(fields.text('name') ?? fields.text('call_id') ?? name)
    );
  });
  return { format: first.name, tests };
}
