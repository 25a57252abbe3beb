import { expect, test } from 'vitest';
import type { RequestState } from '../../../shared/requests.ts';
import { type Evidence, statusOf } from './status.ts';

const QUIET = { decision: null, submitted: true, turnSeen: false, busy: false, paused: null, waitingFor: null };
const decision = { id: 'dec_1', title: 'Run a command' };

test.for<[RequestState, Partial<Evidence>, string]>([
  ['accepted', { submitted: false }, 'pending'],
  ['accepted', { submitted: false, paused: 'By request.' }, 'pending'],
  ['accepted', { submitted: false, decision }, 'decision_required'],
  ['submitting', { submitted: false }, 'pending'],
  ['running', {}, 'working'],
  ['running', { decision }, 'decision_required'],
  ['parked', { decision }, 'decision_required'],
  ['parked', { busy: true, turnSeen: true }, 'submit_unconfirmed'],
  ['canceled', {}, 'submit_unconfirmed'],
  ['uncertain', {}, 'submit_unconfirmed'],
  ['uncertain', { turnSeen: true, busy: true }, 'working'],
  ['taken_over', { turnSeen: true }, 'turn_ended_without_report'],
  ['completed', {}, 'turn_ended_without_report'],
  ['completed', { busy: true }, 'working'],
  ['failed', {}, 'turn_ended_without_report'],
  ['accepted', {}, 'working'],
  ['accepted', { paused: 'The turn failed.' }, 'turn_ended_without_report'],
])('a prompt that is %s, with %o, gives %s', ([state, evidence, expected]) => {
  const status = statusOf({ ...QUIET, prompt: { state, detail: null }, ...evidence });
  expect(status.status_reason?.reason ?? status.state).toBe(expected);
});
