import { failedChecks } from '../test/support/cli.js';
import { BUG_CASES, COMPANIONS } from './bug-cases.js';
import { callReferenceAgent } from './reference-agent.js';

const VOICES = ['female_us_2', 'male_us_2'];
const TRIALS = 5;

export default async function bugs({ seed, grep = '', trials = TRIALS }) {
  const cases = Object.entries(BUG_CASES).filter(([bug]) => new RegExp(grep).test(bug));
  const scenariosFor = (url) => {
    const inVoice = (bug, scenario, voice) => ({
      ...scenario,
      agent: `${url}/?bug=${bug}`,
      caller: { ...scenario.caller, voice },
    });
    const entries = VOICES.flatMap((voice) =>
      cases.flatMap(([bug, [, scenario]]) => [
        [`${bug}.${voice}`, { ...inVoice(bug, scenario, voice), trials }],
        ...(COMPANIONS[bug] ? [[`clean.${bug}.${voice}`, inVoice(bug, COMPANIONS[bug], voice)]] : []),
      ]),
    );
    return Object.fromEntries(entries);
  };
  const { calls } = await callReferenceAgent(scenariosFor, seed);
  const checkFor = ({ scenario }) => BUG_CASES[scenario.split('.')[0]]?.[0];
  const buggy = calls.filter(checkFor);
  const missed = buggy.filter((call) => !failedChecks(call).includes(checkFor(call)));
  for (const call of missed)
    console.error(`Missed ${call.id}: ${call.verdict} ${call.reason ?? failedChecks(call)}`);
  const detail = `${missed.length} of ${buggy.length} calls, ${cases.length} bugs`;
  return [
    {
      name: 'buggy calls not caught by the right check (%)',
      value: (100 * missed.length) / buggy.length,
      atMost: 1,
      detail,
    },
  ];
}
