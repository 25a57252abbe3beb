import { expect, test } from 'vitest';
import { unfinishedWork } from './unfinished.ts';

const api = (state = {}, rest = {}) => ({
  title: 'api',
  is_agent: true,
  exit_code: null,
  decisions: [],
  state: { turn: { phase: 'ready' }, surface: { editing_input: 'no' }, work: 'clear', queue_depth: 0, ...state },
  ...rest,
});

test.each([
  [api(), []],
  [api({ turn: { phase: 'active' }, queue_depth: 2 }), ['api is working.', 'api has 2 queued prompts.']],
  [api({ turn: { phase: 'blocked' } }, { decisions: [{ needs_user: true }] }), ['api is waiting for your decision.']],
  [api({ parked_submission: {} }), ['api holds a prompt that was not sent.']],
  [api({ surface: { editing_input: 'yes' } }), ['api holds a draft.']],
  [api({ work: 'pending' }), ['api has work in the background.']],
  [api({ turn: { phase: 'active' }, queue_depth: 1 }, { exit_code: 1 }), ['api has 1 queued prompt.']],
])('all that would be cut short is named (%#)', (agent, sentences) => {
  expect(unfinishedWork(agent)).toEqual(sentences);
});
