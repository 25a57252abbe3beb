import { expect, test } from 'vitest';
import { EMPTY_QUEUE } from '../../shared/requests.ts';
import { DEFAULT_SETTINGS } from '../../shared/settings.ts';
import { NO_RESET_KNOWN } from '../../shared/usage.ts';
import { isWanted } from './notice.ts';
import { NoticeBoard } from './notice-board.ts';

const request = (id, needs_user = true) => ({ id, needs_user, title: 'Run', detail: 'make', format: 'command' });

function setUp(hooks = 'active') {
  const board = new NoticeBoard();
  const subject = ({ decisions = [], queue = EMPTY_QUEUE, limit = null, ...state } = {}) => ({
    lastMessage: 'Done.',
    view: {
      id: 'a1',
      title: 'api',
      exit_code: null,
      decisions,
      queue,
      usage: { limit },
      state: {
        turn: { phase: 'ready' },
        last_turn: { result: 'success' },
        observation_channels: [{ state: hooks }],
        subagents: 0,
        submit_ready: true,
        ...state,
      },
    },
  });
  const hear = (kind, rest = {}, now = {}) =>
    board.hear({ kind, agent: 'api', agent_id: 'a1', ...rest }, subject(now), 0);
  return {
    board,
    hear,
    see: (now) => board.see(subject(now)),
    end: (result, subagents = 0) => hear('turn_ended', { result, subagents }),
    titles: () => [...board.notices.values()].map(({ title }) => title),
  };
}

test('a decision is told once it needs the user, stands while it is pending, and is withdrawn after', () => {
  const { board, see, titles } = setUp();
  see({ decisions: [request('d1', false)] });
  expect([titles(), board.count]).toEqual([[], 0]);
  see({ decisions: [request('d1')] });
  const notice = board.notices.get('d1');
  see({ decisions: [request('d1')] });
  expect(board.notices.get('d1')).toBe(notice);
  expect([notice.body, board.count]).toEqual(['Run\nmake', 1]);
  see({ decisions: [request('d2')] });
  expect([...board.notices.keys()]).toEqual(['d2']);
  see({});
  expect([titles(), board.count]).toEqual([[], 0]);
});

test('a card that the user has had in view is not told, even after they look away, but it still counts', () => {
  const { board, see, titles } = setUp();
  board.watch(new Set(['a1']), 0);
  see({ decisions: [request('d1'), request('d2', false)] });
  expect([titles(), board.count]).toEqual([[], 1]);
  board.watch(new Set(), 0);
  see({ decisions: [request('d1'), request('d2')] });
  expect([...board.notices.keys()]).toEqual(['d2']);
  board.watch(new Set(['a1']), 0);
  board.watch(new Set(), 0);
  see({ decisions: [request('d1'), request('d2')] });
  expect([titles(), board.count]).toEqual([[], 1]);
});

test('a form is told once, through all its pages and the redraws between them', () => {
  const { board, see } = setUp();
  see({ decisions: [request('d1')] });
  const notice = board.notices.get('d1');
  see({ decisions: [request('d1', false)] });
  see({ decisions: [{ ...request('d1'), title: 'The second question' }] });
  expect(board.notices.size).toBe(1);
  expect(board.notices.get('d1')).toBe(notice);
});

test.each([
  ['success', ['api finished']],
  ['known_failure', ['api failed']],
  ['interrupted', []],
])('a turn that ends in %s out of sight raises %j, until its pane is seen', (result, expected) => {
  const { board, end, titles } = setUp();
  end(result);
  expect([titles(), board.unread.size]).toEqual([expected, expected.length]);
  board.watch(new Set(['a1']), 0);
  end(result);
  expect([titles(), board.count]).toEqual([[], 0]);
});

test('the next turn withdraws the last one’s notice, and closing the pane leaves nothing', () => {
  const { board, end, hear, titles } = setUp();
  end('success');
  hear('turn_started');
  expect([titles(), board.count]).toEqual([[], 1]);
  end('success');
  board.forget('a1');
  expect([titles(), board.count]).toEqual([[], 0]);
});

test('a parent and its three sub-agents finish once', () => {
  const { end, hear, see, titles } = setUp();
  for (const subagents of [3, 2, 1]) {
    end('success', subagents);
    see({ subagents });
    see({ subagents: subagents - 1, submit_ready: false });
    expect(titles()).toEqual([]);
    hear('turn_started');
  }
  end('success');
  expect(titles()).toEqual(['api finished']);
});

test('the work is finished when the last sub-agent’s result starts no turn', () => {
  const { end, see, titles } = setUp();
  end('success', 1);
  see({});
  expect(titles()).toEqual(['api finished']);
});

test('a refusal goes with its decision, unless its text is still parked', () => {
  const { hear, see, titles } = setUp();
  const refuse = (paste_delivered) =>
    hear('control_prompt_refused', { error_code: 'AGENT_BUSY', details: { decision_id: 'd1', paste_delivered } });
  refuse(false);
  see({});
  expect(titles()).toEqual([]);
  refuse(true);
  see({});
  expect(titles()).toEqual(['Prompt held back: api is busy']);
  hear('submission_changed', { state: 'discarded' });
  expect(titles()).toEqual([]);
});

test('a program keeps only its latest few notices, cut short and with nothing that reorders text', () => {
  const { board, hear, titles } = setUp('unavailable');
  for (const title of '123445') hear('program_notified', { title, body: `\u202e${'😀'.repeat(500)}` });
  expect(titles()).toEqual(['api: 3', 'api: 4', 'api: 5']);
  expect([...board.notices.values()][0].body).toBe(`\ufffd${'😀'.repeat(239)}…`);
});

test('a program’s notice outlasts the drawing of its new pane, but not a later look', () => {
  const { board, hear, titles } = setUp('unavailable');
  hear('program_notified', { title: 'Started', body: '' });
  board.watch(new Set(['a1']), 100);
  expect([titles(), board.count]).toEqual([['api: Started'], 0]);
  board.watch(new Set(), 200);
  board.watch(new Set(['a1']), 60_000);
  expect(titles()).toEqual([]);
});

test('an agent’s escape sequence does not repeat what its hooks have told', () => {
  const { hear, titles } = setUp();
  const turn = { phase: 'active' };
  hear('program_notified', { title: 'idle', body: '' });
  hear('program_notified', { title: 'asks', body: '' }, { turn, decisions: [request('d1')] });
  hear('program_notified', { title: 'built', body: '' }, { turn });
  expect(titles()).toEqual(['api: built']);
});

test('the settings silence everything but the interlock', () => {
  const topics = ['decision', 'finished', 'failed', 'program', 'busy'];
  const wanted = (change) =>
    topics.filter((topic) => isWanted({ topic }, { ...DEFAULT_SETTINGS.notifications, ...change }));
  expect(wanted({ turns: false })).toEqual(['decision', 'program', 'busy']);
  expect(wanted({ turns: false, decisions: false, programs: false })).toEqual(['busy']);
});

test('a task’s news stands in for its turn’s, whichever comes first, and leaves a decision to its own notice', () => {
  const { hear, end, titles } = setUp();
  hear('task_changed', { state: 'input_required', status_reason: { reason: 'decision_required' } });
  expect(titles()).toEqual([]);
  end('success');
  hear('task_changed', { state: 'input_required', status_reason: { reason: 'turn_ended_without_report' } });
  expect(titles()).toEqual(['The task of api needs input']);
  hear('task_changed', { state: 'working', status_reason: null });
  expect(titles()).toEqual([]);
  hear('task_changed', { state: 'completed', status_reason: null });
  end('success');
  expect(titles()).toEqual(['api completed its task']);
});

test('a queue that is held counts on the badge, as it does in the window', () => {
  const { board, see } = setUp();
  see({ queue: { ...EMPTY_QUEUE, paused: 'The turn failed.', depth: 1 } });
  expect(board.count).toBe(1);
  see({ queue: { ...EMPTY_QUEUE, depth: 1 } });
  expect(board.count).toBe(0);
});

test('a turn that ends on screen is unseen all the same, unless the user is working in its pane', () => {
  const { board, hear } = setUp();
  const end = (turn_id, result) => hear('turn_ended', { turn_id, result, subagents: 0 });
  board.watch(new Set(['a1']), 0);
  end('t1', 'known_failure');
  board.watch(new Set(), 0);
  board.watch(new Set(['a1']), 0);
  expect([...board.unseenTurns]).toEqual([['a1', { id: 't1', result: 'known_failure' }]]);
  hear('turn_started');
  end('t2', 'interrupted');
  board.attended = 'a1';
  end('t3', 'success');
  expect([...board.unseenTurns]).toEqual([]);
});

test('seeing a turn withdraws its notice, and seeing an earlier one does not', () => {
  const { board, hear, titles } = setUp();
  hear('turn_ended', { turn_id: 't2', result: 'success', subagents: 0 });
  board.markSeen('a1', 't1');
  expect([titles(), board.unseenTurns.size, board.count]).toEqual([['api finished'], 1, 1]);
  board.markSeen('a1', 't2');
  expect([titles(), board.unseenTurns.size, board.count]).toEqual([[], 0, 0]);
});

test('a usage limit is told as one, and gains its reset once that is known', () => {
  const { board, hear, see } = setUp();
  const limit = { resets_at: null, retries: false };
  hear('turn_ended', { result: 'known_failure', error_class: 'rate_limit' }, { limit });
  expect([...board.notices.values()]).toMatchObject([{ title: 'api hit a usage limit', body: NO_RESET_KNOWN }]);
  see({ limit: { ...limit, resets_at: '2100-01-15T12:00:00Z' } });
  expect([...board.notices.values()].map(({ body }) => body)).toEqual([expect.stringMatching(/^It resets on .*Jan/)]);
});

test('a usage limit is told even though the agent waits it out within its turn', () => {
  const { board, hear } = setUp();
  hear('limit_awaited', {}, { limit: { resets_at: '2100-01-15T12:00:00Z', retries: true } });
  expect([...board.notices.values()].map(({ body }) => body)).toEqual([expect.stringMatching(/tries again by itself/)]);
});
