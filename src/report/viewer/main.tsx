import { render } from 'preact';
import { tally, VERDICT_LABELS } from '../wording.ts';
import { App } from './app.tsx';
import { readResults } from './data.ts';

const results = readResults();
document.title = `${VERDICT_LABELS[results.verdict]} · ${tally(results)} · Callback`;
render(<App results={results} />, document.getElementById('app')!);
