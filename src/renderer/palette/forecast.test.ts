import { expect, test } from 'vitest';
import { forecastQueued, naturalMode } from './forecast.ts';

const agent = ({ ready = true, depth = 0, ...rest } = {}) => ({
  is_agent: true,
  exit_code: null,
  decisions: [],
  queue: { depth, paused: null, entries: [] },
  state: {
    submit_ready: ready,
    turn: { phase: ready ? 'ready' : 'active' },
    stability: { stable: true },
    surface: {},
    last_turn: {},
  },
  ...rest,
});

test('the queue is the default once a recipient is busy, or has prompts waiting that must not be overtaken', () => {
  expect(naturalMode([agent()])).toBe('ready_only');
  expect(naturalMode([agent(), agent({ ready: false })])).toBe('queue');
  expect(naturalMode([agent({ depth: 1 })])).toBe('queue');
  expect(naturalMode([agent({ ready: false, decisions: [{ needs_user: true }] })])).toBe('ready_only');
});

test('a queued prompt goes at once only to a ready agent with nothing waiting, and never to a shell', () => {
  const agents = [agent(), agent({ depth: 2 }), agent({ ready: false }), agent({ is_agent: false })];
  expect(agents.map((each) => forecastQueued(each).outcome)).toEqual(['send', 'wait', 'wait', 'refuse']);
});
