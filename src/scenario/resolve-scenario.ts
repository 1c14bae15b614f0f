import { isHum } from '../audio/hum.ts';
import { DISTURBANCES, reshaped, soundsOf, withOtherWords } from '../chaos/index.ts';
import type { Expectations } from '../core/expectations.ts';
import { helloIn, languageCode } from '../core/languages.ts';
import { PATIENCE, type Persona, USUAL_PERSONA_LINES } from '../core/persona.ts';
import type { Branch, PlannedEvent, ScriptLine, Sound } from '../core/plan.ts';
import { resolveExpectations } from './expectations.ts';
import type { ScenarioFile } from './scenario-schema.ts';
import { flattenScript } from './script-schema.ts';
import { inStyle } from './styles.ts';
import { NOISE_LEVELS, toughEvents } from './tough-caller.ts';
import type { Path, Report } from './yaml-file.ts';

export interface Scenario extends Omit<ScenarioFile, 'id' | 'chaos'> {
  id: string;
  /** Its two-letter code, if it has one. */
  language: string;
  /** For a caller with no script. */
  persona?: Persona;
  script: ScriptLine[];
  branches: Branch[];
  /** What the caller says into dead air. */
  probe: Sound;
  chaos: PlannedEvent[];
  expectations: Expectations;
  /** The samples of each WAV that it names. */
  audio: Map<string, Int16Array>;
  /** Its file's data, in which every scalar is text. */
  written: Record<string, unknown>;
}

/** A caller made of WAV files probes with a recording, so that it needs no voice model. */
const RECORDED_PROBE: Sound = { audio: 'callback-hello.wav', text: 'Hello?' };

type Located = PlannedEvent & { path: Path };

function personaOf({
  persona,
  goal,
  knows = {},
  patience,
  style,
  max_turns,
}: ScenarioFile['caller']): Persona {
  return { who: persona, goal, knows, patience: PATIENCE[patience], style, max_turns };
}

/** A default id counts events of its own type, so adding another kind does not shift its random stream. */
function eventsOf({ chaos }: ScenarioFile, lineCount: number): Located[] {
  const written = chaos.events.map((event, i): [Path, object] => [['events', i], event]);
  const noise =
    typeof chaos.noise === 'string'
      ? { bed: 'street', snr_db: NOISE_LEVELS[chaos.noise as keyof typeof NOISE_LEVELS] }
      : chaos.noise;
  if (noise) written.unshift([['noise'], { noise }]);
  for (const [key, event] of toughEvents(chaos, lineCount)) written.push([[key], event]);
  const counts = new Map<string, number>();
  return written.map(([path, event]) => {
    const [type, fields] = Object.entries(event)[0]!;
    const { id, ...params } = fields as { id?: string };
    counts.set(type, (counts.get(type) ?? 0) + 1);
    return { id: id ?? `${type}-${counts.get(type)}`, type, params, path: ['chaos', ...path] };
  });
}

function checkEvents(events: readonly Located[], lineCount: number, report: Report): void {
  const ids = new Set<string>();
  for (const { id, type, params, path } of events) {
    if (ids.has(id)) report(path, `Two events have the id "${id}". Rename one.`);
    ids.add(id);
    const firstTurn = Number(params.turn ?? params.every);
    if (params.on !== 'agent_turn' && firstTurn > lineCount) {
      report(
        path,
        `This ${type} waits for line ${firstTurn}, but the script ends with line ${lineCount}. Choose an earlier turn.`,
      );
    }
  }
}

function checkLanguage(
  { caller, chaos }: ScenarioFile,
  events: readonly Located[],
  needsCode: boolean,
  report: Report,
): void {
  const code = languageCode(caller.language);
  if (code === 'en') return;
  if (!code && needsCode) {
    report(
      ['caller', 'language'],
      `"${caller.language}" is not a known language. Give its two-letter code, such as "es".`,
    );
  }
  if (caller.style && caller.script)
    report(['caller', 'style'], 'A style rewords English lines only. Write the lines as they should sound.');
  if (chaos.cuts_in)
    report(['chaos', 'cuts_in'], 'cuts_in speaks English. Write a barge_in event with "times" and "say".');
  for (const { type, params, path } of events) {
    const speaksStockWords = DISTURBANCES[type]!.hasStockWords && !params.say && !params.audio;
    if (speaksStockWords) report(path, `This ${type} would speak English. Give it a "say".`);
  }
}

/** A valid file as its calls need it: one flat script, with all that its shorthand and its events make of it. */
export function resolveScenario(
  id: string,
  file: ScenarioFile,
  report: Report,
): Omit<Scenario, 'audio' | 'written'> {
  const { script: written, branches } = flattenScript(file.caller.script ?? [], report);
  const persona = file.caller.script ? undefined : personaOf(file.caller);
  const events = eventsOf(file, persona ? USUAL_PERSONA_LINES : written.length);
  checkEvents(events, persona?.max_turns ?? written.length, report);
  const styled = inStyle(withOtherWords(written, events), file.caller.style);
  const script = reshaped(styled, events, ({ path }, message) => report(path, message));

  const code = languageCode(file.caller.language);
  const expectations = resolveExpectations(file.expect, code ?? 'en', report);
  const speaks = [...script, ...events.flatMap(soundsOf)].some(({ say }) => say !== undefined && !isHum(say));
  const listensFor = [expectations.facts, expectations.must_say, expectations.must_not, branches].flat();
  checkLanguage(
    file,
    events,
    speaks || persona !== undefined || listensFor.length > 0 || script.some(({ wait_for }) => wait_for),
    report,
  );

  const language = code ?? file.caller.language;
  const probe = persona || script.some(({ say }) => say) ? { say: helloIn(language) } : RECORDED_PROBE;
  const chaos = events.map(({ path, ...event }) => event);
  return { ...file, id, language, persona, script, branches, probe, chaos, expectations };
}
