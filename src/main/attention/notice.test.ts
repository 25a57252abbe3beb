import { expect, test } from 'vitest';
import { Refusal } from '../../shared/refusal.ts';
import { describeFailure } from '../../shared/wording.ts';
import { decisionNotice, refusalNotice } from './notice.ts';

const refused = (error_code, details, rest = {}) =>
  refusalNotice({
    kind: 'control_prompt_refused',
    agent: 'api',
    agent_id: 'a1',
    source: 'direct',
    error_code,
    details,
    ...rest,
  });

test('AGENT_BUSY says whether the text was pasted', () => {
  expect(refused('AGENT_BUSY', { paste_delivered: true, reason: 'dialog' }).body).toMatch(/^The text was pasted/);
  expect(refused('AGENT_BUSY', { paste_delivered: false, reason: 'dialog' }).body).toMatch(/^Nothing was pasted/);
});

test('refused keys notify too', () => {
  const notice = refused('AGENT_BUSY', { reason: 'dialog' }, { kind: 'control_keys_refused', action: 'interrupt' });
  expect(notice.title).toBe('Interrupt held back: api is busy');
});

test('any other refusal notifies only for a direct prompt that met a decision', () => {
  expect(refused('not_ready', { decision_id: 'd1' })).not.toBeNull();
  expect(refused('not_ready', { decision_id: 'd1' }, { source: 'queue' })).toBeNull();
  expect(refused('not_ready', {})).toBeNull();
});

test('refusals share a cause only when the agent and the decision are the same', () => {
  const { cause } = refused('AGENT_BUSY', { decision_id: 'd1', reason: 'decision_pending' });
  expect(refused('not_ready', { decision_id: 'd1' }).cause).toBe(cause);
  expect(refused('not_ready', { decision_id: 'd2' }).cause).not.toBe(cause);
  expect(refused('not_ready', { decision_id: 'd1' }, { agent_id: 'a2' }).cause).not.toBe(cause);
});

test('neither padding nor hidden characters keep the end of a command out of its notification', () => {
  const detail = `ls\u200b${' '.repeat(500)}\n${'\n'.repeat(500)}rm \u202ex`;
  const decision = { id: 'd1', title: 'Run\nnothing', detail, format: 'command' };
  expect(decisionNotice({ id: 'a1', name: 'api' }, decision).body).toBe(
    'Run<U+000A>nothing (502 lines)\nls<U+200B><500 spaces>\n<500 blank lines>\nrm <U+202E>x',
  );
});

test('a refused second Enter is not told as if there had been no first', () => {
  const details = { paste_delivered: true, enter_written: true, reason: 'deadline' };
  const { body } = refusalNotice({ kind: 'control_prompt_refused', error_code: 'AGENT_BUSY', agent: 'api', details });

  expect(body).toMatch(/^Enter was pressed, but api has not taken the prompt, and may yet/);
  expect(describeFailure(new Refusal('AGENT_BUSY', '', details), 'api')).toBe(body);
});
