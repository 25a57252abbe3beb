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

test('another request’s dialog is no page of the answer that is going in', () => {
  const decisions = new Decisions(
    (dialog, ask) => dialog.detail === ask.detail,
    () => null,
    () => {},
  );
  const show = (detail) =>
    decisions.observe(
      { ...UNRECOGNISED, activity: 'blocked', dialog: { kind: 'permission', title: '', detail, choices: [] } },
      0,
    );
  for (const call of ['first', 'second']) decisions.ask({ call, subagent: null, ask: { detail: call } }, null);
  show('first');
  decisions.beingAnswered = decisions.onScreen;
  show('a page for the reason');
  expect(decisions.onScreen.request.call).toBe('first');
  show('second');
  expect(decisions.onScreen.request.call).toBe('second');
});
