import { expect, it } from 'vitest';
import { markdownSummary } from '../../src/report/markdown.ts';
import { judge } from '../support/simulate.js';
import { spokenRecord } from '../support/spoken.js';

it("keeps an agent's text from becoming markup, a link or a mention", async () => {
  const value = { status: '<img src=x> | [a](https://example.com) @team #12\n# `b`' };
  const state = { match: [{ field: 'status', equals: 'booked' }], timeout_s: 1 };
  const summary = markdownSummary(judge(await spokenRecord(['Done.'], { state }, { state: { value } })));
  const line = summary.split('\n').find((one) => one.includes('img'));
  expect(line).toContain('should be "booked"');
  expect(line).not.toMatch(/(?<!\\)[<[|`#]|https:\/\/|@team|#12/);
});
