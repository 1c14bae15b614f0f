import { DOMParser, type Element, onErrorStopParsing } from '@xmldom/xmldom';
import { CallbackError } from '../../core/errors.ts';

/** Verbs that a caller who says nothing gets past. */
const PASSING_VERBS = ['Say', 'Play', 'Pause', 'Gather', 'Start', 'Stop'];
const WANTED = 'Callback needs <Connect><Stream url="…"/></Connect>.';

/** Where a TwiML document sends the call, and the verbs that come before that. */
export type Instruction = { skipped: string[] } & (
  | { kind: 'stream'; url: string; parameters: Record<string, string> }
  | { kind: 'redirect'; url: string; method: 'GET' | 'POST' }
);

function childrenOf(element: Element): Element[] {
  return [...element.children];
}

function responseIn(xml: string): Element {
  let root: Element | null;
  try {
    root = new DOMParser({ onError: onErrorStopParsing }).parseFromString(
      xml.trim(),
      'text/xml',
    ).documentElement;
  } catch (error) {
    const remedy = `Check the URL's path, and that "&" in the TwiML is written as "&amp;".`;
    throw new CallbackError(`its answer is not XML (${(error as Error).message.split('\n')[0]}).`, remedy);
  }
  if (root?.tagName === 'Response') return root;
  throw new CallbackError(
    `its answer is <${root?.tagName}>, not TwiML's <Response>.`,
    "Check the URL's path.",
  );
}

function streamIn(connect: Element): { url: string; parameters: Record<string, string> } {
  const [noun] = childrenOf(connect);
  const url = noun?.getAttribute('url')?.trim();
  if (noun?.tagName !== 'Stream' || !url) {
    const found = noun?.tagName === 'Stream' ? 'a <Stream> with no url' : `<${noun?.tagName ?? 'Connect/'}>`;
    throw new CallbackError(`its TwiML connects to ${found}.`, WANTED);
  }
  const parameters = childrenOf(noun)
    .filter(({ tagName }) => tagName === 'Parameter')
    .map((parameter) => [parameter.getAttribute('name') ?? '', parameter.getAttribute('value') ?? '']);
  return { url, parameters: Object.fromEntries(parameters) };
}

/** Throws if the document never reaches a two-way stream. */
export function readTwiml(xml: string): Instruction {
  const skipped: string[] = [];
  let listensOnly = false;
  for (const verb of childrenOf(responseIn(xml))) {
    if (verb.tagName === 'Connect') return { kind: 'stream', ...streamIn(verb), skipped };
    if (verb.tagName === 'Redirect') {
      const method = verb.getAttribute('method')?.toUpperCase() === 'GET' ? 'GET' : 'POST';
      return { kind: 'redirect', url: verb.textContent?.trim() ?? '', method, skipped };
    }
    if (!PASSING_VERBS.includes(verb.tagName)) {
      throw new CallbackError(`its TwiML comes to <${verb.tagName}> before any stream.`, WANTED);
    }
    listensOnly ||= verb.tagName === 'Start' && childrenOf(verb)[0]?.tagName === 'Stream';
    skipped.push(verb.tagName);
  }
  const found = listensOnly ? 'only <Start><Stream>, on which an agent cannot speak' : 'no stream';
  throw new CallbackError(`its TwiML has ${found}.`, WANTED);
}
