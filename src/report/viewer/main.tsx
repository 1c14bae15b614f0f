import { render } from 'preact';
import { tally, VERDICT_LABELS } from '../wording.ts';
import { App } from './app.tsx';
import { RunData } from './data.ts';

const run = new RunData();
document.title = `${VERDICT_LABELS[run.results.verdict]} · ${tally(run.results)} · Callback`;
render(<App run={run} />, document.getElementById('app')!);
