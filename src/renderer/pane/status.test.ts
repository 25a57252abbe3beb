import { expect, test } from 'vitest';
import { needsUser } from '../../shared/attention.ts';
import { missingFence, statusOf } from './status.ts';

const agent = ({ phase = 'ready', stable = true, hooks = 'active', ...rest }) => ({
  is_agent: true,
  exit_code: null,
  decisions: [],
  usage: { limit: null },
  queue: { paused: null, depth: 0, entries: [] },
  state: {
    turn: { phase },
    stability: { stable },
    surface: { editing_input: 'no' },
    last_turn: { result: 'none' },
    observation_channels: [{ state: hooks, detail: null }],
    parked_submission: null,
    diagnostics: { fenced: hooks === 'active' },
  },
  ...rest,
});

test('a moving screen is settling, and only a turn is working', () => {
  expect(statusOf(agent({ stable: false }))).toBe('settling');
  expect(statusOf(agent({ phase: 'active' }))).toBe('working');
});

test('a finished turn that the user has not seen is never ready, nor hidden by a moving screen', () => {
  const unseen = (result, rest = {}) => statusOf(agent({ unseen_turn: { result }, ...rest }));
  expect([unseen('success'), unseen('success', { stable: false })]).toEqual(['new_reply', 'new_reply']);
  expect(unseen('known_failure', { phase: 'unknown' })).toBe('failed');
});

test('a screen that no rule knows is never ready', () => {
  expect(statusOf(agent({ phase: 'unknown' }))).toBe('unknown');
});

test('a request that the agent may yet settle itself does not need the user', () => {
  expect(statusOf(agent({ phase: 'blocked', decisions: [{ needs_user: false }] }))).toBe('waiting');
  expect(statusOf(agent({ phase: 'blocked', decisions: [{ needs_user: true }] }))).toBe('needs_you');
});

test('an agent whose hooks are silent has no fence, while a shell needs none', () => {
  expect(missingFence(agent({ hooks: 'stale' }))).toContain('did not report');
  expect(missingFence(agent({}))).toBeNull();
  expect(missingFence(agent({ hooks: 'unavailable' }))).toBeNull();
  expect(missingFence(agent({ hooks: 'stale', is_agent: false }))).toBeNull();
});

test('a queue needs the user while its pause holds something back, or it says that only the user can help', () => {
  const queues = [
    { paused: 'The turn failed.', depth: 1, entries: [{ state: 'accepted' }] },
    { paused: 'It is uncertain.', depth: 0, needs_user: 'Send it again, or cancel it.' },
    { paused: 'It was paused on request.', depth: 0, entries: [] },
    { paused: null, depth: 1, entries: [{ state: 'accepted' }] },
  ];
  expect(queues.map((queue) => needsUser(agent({ queue })))).toEqual([true, true, false, false]);
});
