import { expect, test } from 'vitest';
import { shows } from '../providers/dialog.ts';
import { UNRECOGNISED } from '../providers/reading.ts';
import { Decisions } from './decisions.ts';

const mayAsk = { kind: 'plan', title: 'Plan', subject: '', detail: 'Whole', format: 'markdown', options: [] };

test.each([
  ['plan', [], 'Whole'],
  ['other', [], undefined],
  ['plan', [{ kind: 'prompt_submitted' }], undefined],
])('what a turn may ask waits for its own dialog (%#)', (kind, between, detail) => {
  const decisions = new Decisions(
    shows,
    () => null,
    () => {},
  );
  for (const event of [{ kind: 'turn_ended', mayAsk }, ...between]) decisions.hear({ subagent: null, ...event }, 0);
  expect(decisions.pending).toEqual([]);
  decisions.observe(
    { ...UNRECOGNISED, activity: 'blocked', dialog: { kind, title: '', detail: 'End', choices: [] } },
    0,
  );
  expect(decisions.pending.map(({ request }) => request?.ask.detail)).toEqual([detail]);
});
