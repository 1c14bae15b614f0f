import { setTimeout as sleep } from 'node:timers/promises';
import { fieldIn, mismatches } from '../analysis/end-state.ts';
import { seemsSaved } from '../analysis/words/read-words.ts';
import { CallbackError, explain } from '../core/errors.ts';
import type { EndState } from '../core/expectations.ts';
import type { CallRecord } from '../core/heard.ts';
import { type Scrub, scrubber, secretsInUrl } from '../core/secrets.ts';
import { withPort } from '../core/target.ts';
import { printable } from '../core/text.ts';
import type { StateSource } from '../scenario/state-source.ts';
import { type Asking, askState, nameOfSource } from './ask-state.ts';
import { scrubberFor } from './target-secrets.ts';

const POLL_MS = { first: 200, longest: 2000 };
/** The last try gets this long to be answered, however little of the timeout is left. */
const LEAST_ANSWER_MS = 2000;
const MAX_DEPTH = 100;

function scrubberOf(source: StateSource, { target, env }: Asking): Scrub {
  const own =
    'webhook' in source
      ? [
          ...Object.values(source.headers),
          ...secretsInUrl(new URL(withPort(source.webhook, 1), 'http://agent').href),
        ]
      : [];
  const [first, second] = [scrubberFor(target, env), scrubber({}, own)];
  return (text) => second(first(text));
}

function masked(value: unknown, scrub: Scrub, depth = 0): unknown {
  if (depth > MAX_DEPTH) throw new CallbackError(`its answer is nested over ${MAX_DEPTH} deep.`);
  if (typeof value === 'string') return scrub(value);
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => masked(item, scrub, depth + 1));
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [scrub(key), masked(item, scrub, depth + 1)]),
  );
}

function parse(text: string, { plan, runId }: Asking, scrub: Scrub): object {
  let value: unknown;
  try {
    value = JSON.parse(text.trim());
  } catch {
    // The parser's own message would quote a piece of the text, and with it perhaps a part of a secret.
  }
  if (typeof value !== 'object' || value === null) {
    throw new CallbackError(
      `its answer is not a JSON object: "${printable(scrub(text.trim()), 80)}".`,
      'If nothing was saved, answer {}.',
    );
  }
  // Call ids repeat from run to run, and an old record must not pass a new call.
  const savedRun = fieldIn(value, 'run_id');
  if (fieldIn(value, 'call_id') === plan.id && typeof savedRun === 'string' && savedRun !== runId) {
    throw new CallbackError(
      `its answer is about the run "${printable(savedRun, 60)}".`,
      'Look the call up by run_id too.',
    );
  }
  const { match } = plan.expect.state!;
  // What the scenario itself states is no secret, even if it stands in the webhook's query too.
  const stated = new Set(
    match.flatMap(({ equals, one_of }) => one_of ?? [equals]).map((one) => String(one).toLowerCase()),
  );
  const state = masked(value, (text) => (stated.has(text.toLowerCase()) ? text : scrub(text))) as object;
  const compared = [
    ...match.filter(({ absent }) => absent === undefined).map(({ field }) => field),
    ...plan.expect.facts.flatMap((fact) => fact.state ?? []),
  ];
  const hidden = compared.find(
    (field) => typeof fieldIn(value, field) === 'string' && fieldIn(state, field) !== fieldIn(value, field),
  );
  if (hidden === undefined) return state;
  throw new CallbackError(
    `its ${printable(hidden, 60)} holds what looks like a secret, so it cannot be compared.`,
    "Keep that value out of the webhook's URL and headers.",
  );
}

/** A record that is absent or single now may not be so a moment later, so those take the whole timeout. */
function isSettled(record: CallRecord): boolean {
  const { match } = record.plan.expect.state!;
  const mayChange = match.some(({ absent, count }) => absent || count !== undefined);
  return !mayChange && mismatches(record.state!.value, match).length === 0 && seemsSaved(record);
}

/** Asks until the state is as expected or the time is up, as many agents save only after the call. */
export async function awaitEndState(
  record: CallRecord,
  source: StateSource,
  asking: Asking,
): Promise<EndState> {
  const deadlineMs = performance.now() + record.plan.expect.state!.timeout_s * 1000;
  const scrub = scrubberOf(source, asking);
  let state: EndState = { format: 1 };
  for (let waitMs = POLL_MS.first; ; waitMs = Math.min(2 * waitMs, POLL_MS.longest)) {
    const timeout = AbortSignal.timeout(Math.ceil(Math.max(deadlineMs - performance.now(), LEAST_ANSWER_MS)));
    try {
      const text = await askState(source, { ...asking, signal: AbortSignal.any([asking.signal, timeout]) });
      state = { format: 1, value: parse(text, asking, scrub) };
      if (isSettled({ ...record, state })) return state;
    } catch (error) {
      // An earlier answer may be out of date by now, so it cannot stand in.
      const problem = `${nameOfSource(source, asking.target)} gave no end state: ${explain(error)}`;
      state = { format: 1, problem: printable(scrub(problem), 600) };
    }
    asking.signal.throwIfAborted();
    const leftMs = deadlineMs - performance.now();
    if (leftMs <= 0) return state;
    await sleep(Math.min(waitMs, leftMs + 1));
  }
}
