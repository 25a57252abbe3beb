import { describe, expect, test } from 'vitest';
import { Session } from './session.ts';

/** Each step is a hook or a line of a wire file, at its place in the list unless it gives an earlier time. */
const line = (agent, fields, time?) => (session, now) => session.read(agent, { ...fields, time: time ?? now });
const begins = (agent, kind = 'user', time?) => line(agent, { type: 'turn.prompt', origin: { kind } }, time);
const ends = (agent, reason = 'completed', time?) => line(agent, { type: 'turn.ended', reason, error: null }, time);
const loop = (agent, event) => line(agent, { type: 'context.append_loop_event', event });
const runs = (agent, toolCallId, name = 'Bash') => loop(agent, { type: 'tool.call', toolCallId, name });
const dropped = (agent, toolCallId) =>
  line(agent, { type: 'agent.message.appended', message: { message: { toolCallId } } });
const prompt = (session, now) => session.prompted('hi', now);
const stop = (session, now) => session.stopping(now);
const call = (id) => (session) => session.callStarting(id, null);
const turn = [prompt, begins('main')];
const errand = begins('agent-0', 'system_trigger');

/** The events of these kinds, each after the position of its step. */
function told(kinds: RegExp, ...steps) {
  const session = new Session('s');
  return steps
    .flatMap((step, now) => step(session, now).map((event) => ({ now, ...event })))
    .filter(({ kind }) => kinds.test(kind))
    .map(({ now, kind, call, result }) => [now, kind, call ?? result].filter((part) => part !== undefined).join(' '))
    .join(', ');
}

describe('the main agent’s turn', () => {
  const claims = (...steps) => told(/^turn_/, ...steps);

  test.each([
    ['at its stop hook', [...turn, stop, ends('main')], '2 turn_ended success'],
    ['after a sub-agent', [...turn, errand, stop, ends('agent-0'), stop, ends('main')], '5 turn_ended success'],
    ['beside a background agent', [...turn, errand, stop, ends('main')], '4 turn_ended success'],
    [
      'after a side question',
      [...turn, prompt, begins('agent-0'), stop, ends('agent-0'), stop],
      '6 turn_ended success',
    ],
    ['as a side question at rest', [prompt, begins('agent-0'), stop, ends('agent-0')], '3 turn_ended success'],
    [
      'by Esc during a sub-agent',
      [...turn, errand, ends('agent-0', 'cancelled'), ends('main', 'cancelled')],
      '4 turn_ended interrupted',
    ],
    ['with its file a turn behind', [prompt, stop, begins('main', 'user', 0.5), ends('main')], '1 turn_ended success'],
  ])('ends once %s', (_case, steps, expected) => {
    expect(claims(...steps)).toBe(expected);
  });

  test('ends again after a stop hook has sent it back to a call', () => {
    expect(claims(...turn, stop, call('a'), ends('main'))).toBe('2 turn_ended success, 4 turn_ended success');
  });

  test('starts with no prompt for a background agent’s report', () => {
    expect(claims(begins('main', 'task'))).toBe('0 turn_started');
  });

  test('starts and ends for such a report, though it stops before its file tells of it', () => {
    const report = [stop, begins('main', 'task', 3.5), ends('main')];
    expect(claims(...turn, stop, ends('main'), ...report)).toBe(
      '2 turn_ended success, 4 turn_started, 4 turn_ended success',
    );
  });

  test('is interrupted before the queued prompt starts, though the file is behind', () => {
    expect(told(/^(turn|prompt)_/, ...turn, prompt, ends('main', 'cancelled', 1.5), begins('main'))).toBe(
      '0 prompt_submitted, 3 turn_ended interrupted, 3 prompt_submitted',
    );
  });
});

describe('a call', () => {
  const closed = (...steps) => told(/^call_(running|settled)/, ...steps);

  test.each([
    ['runs once its agent records it', [...turn, call('a'), runs('main', 'a')], '3 call_running a'],
    ['that is a question has its dialog to come', [...turn, call('a'), runs('main', 'a', 'AskUserQuestion')], ''],
    [
      'stays open while an agent that may have made it works',
      [...turn, errand, call('a'), ends('main'), ends('agent-0', 'cancelled')],
      '5 call_settled a',
    ],
    ['is settled by the agent that dropped it', [...turn, errand, call('a'), dropped('main', 'a')], '4 call_settled a'],
    [
      'is not closed by another agent’s with the same id',
      [...turn, errand, call('a'), call('a'), runs('main', 'a'), dropped('main', 'a'), runs('agent-0', 'a')],
      '5 call_running a, 6 call_settled a, 7 call_running a#2',
    ],
    ['outlives the late end of the turn before', [...turn, prompt, call('a'), ends('main', 'cancelled', 1.5)], ''],
    ['that never started is not reported', [...turn, runs('main', 'a'), dropped('main', 'a')], ''],
  ])('%s', (_case, steps, expected) => {
    expect(closed(...steps)).toBe(expected);
  });

  test('of a cancelled background agent opens nothing', () => {
    expect(told(/^call_/, ...turn, errand, ends('main'), ends('agent-0', 'cancelled'), call('a'))).toBe('');
  });
});
