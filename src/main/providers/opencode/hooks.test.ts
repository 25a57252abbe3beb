import { describe, expect, test } from 'vitest';
import { hookReader } from './hooks.ts';

const status = (type: string, sessionID = 'main') => ({ type: 'session.status', sessionID, status: { type } });
const of = (type: string, fields = {}, sessionID = 'main') => ({ type, sessionID, ...fields });
const [BUSY, IDLE] = [status('busy'), status('idle')];
const prompt = (text: string, sessionID = 'main') => of('prompt', { text }, sessionID);
const error = (name: string, data = {}) => of('session.error', { error: { name, data } });
const asked = (id: string, sessionID = 'main') =>
  of('permission.asked', { id, permission: 'bash', metadata: { command: 'ls' }, tool: { callID: 'c' } }, sessionID);

function hear(...payloads: object[]) {
  const read = hookReader();
  return payloads.flatMap((payload) => read(payload));
}
const story = (...payloads: object[]) =>
  hear(...payloads).map(({ kind, subagent }) => (subagent ? `${subagent}: ${kind}` : kind));

describe('a turn', () => {
  test('starts once for all its steps, and ends with its last words', () => {
    const said = (text: string) => of('text.finished', { text });
    expect(hear(prompt('Hi'), BUSY, said('First'), BUSY, status('retry'), said('Last'), IDLE)).toMatchObject([
      { kind: 'prompt_submitted', text: 'Hi', session: 'main', subagent: null },
      { kind: 'turn_ended', result: 'success', message: 'Last' },
    ]);
  });

  test("is started at once by a session's first prompt, and by a later one only if the session works on it", () => {
    expect(story(prompt('Hi'))).toEqual(['prompt_submitted']);
    expect(story(BUSY, IDLE, prompt('For the record'), IDLE)).toEqual(['turn_started', 'turn_ended']);
  });

  test('hears a queued prompt at once, and may have no prompt at all', () => {
    expect(story(BUSY, prompt('Then this'))).toEqual(['turn_started', 'prompt_submitted']);
  });

  test.each([
    [error('MessageAbortedError'), 'interrupted', null],
    [of('permission.replied', { reply: 'reject' }), 'interrupted', null],
    [of('question.rejected'), 'interrupted', null],
    [of('permission.replied', { reply: 'always' }), 'success', null],
    [error('APIError', { message: 'No.', statusCode: 429 }), 'known_failure', 'rate_limit'],
    [error('UnknownError'), 'known_failure', 'unknown'],
  ])('that stops after %j is %s', (cause, result, errorClass) => {
    expect(hear(BUSY, cause, IDLE).at(-1)).toMatchObject({ result, errorClass });
    expect(hear(BUSY, cause, BUSY, IDLE).at(-1)).toMatchObject({ result: 'success' });
  });

  test("that is cut short ends once, and its stragglers are not the next turn's", () => {
    const late = [of('text.finished', { text: 'Half' }), error('MessageAbortedError'), of('tool.starting')];
    expect(hear(BUSY, error('MessageAbortedError'), IDLE, ...late, prompt('Next'), IDLE, BUSY, IDLE)).toMatchObject([
      { kind: 'turn_started' },
      { result: 'interrupted' },
      { kind: 'prompt_submitted' },
      { result: 'success', message: null },
    ]);
  });
});

describe('another session', () => {
  test("that is a child asks as a sub-agent, and never ends its parent's turn", () => {
    const child = [of('session.child', {}, 'kid'), prompt('Errand', 'kid'), status('busy', 'kid')];
    expect(story(BUSY, ...child, prompt('More', 'kid'), asked('p', 'kid'), status('idle', 'kid'), IDLE)).toEqual([
      'turn_started',
      'kid: subagent_started',
      'kid: call_asking',
      'kid: call_settled',
      'kid: subagent_ended',
      'turn_ended',
    ]);
  });

  test('that is prompted takes over, and the one left at work ends no turn', () => {
    expect(story(BUSY, prompt('New', 'next'), status('busy', 'next'), IDLE, status('idle', 'next'))).toEqual([
      'turn_started',
      'main: subagent_started',
      'prompt_submitted',
      'main: subagent_ended',
      'turn_ended',
    ]);
  });

  test('gives the turn back when the user returns to the first', () => {
    const away = [BUSY, prompt('New', 'next'), status('busy', 'next')];
    expect(story(...away, prompt('Back'), IDLE).slice(3)).toEqual([
      'main: subagent_ended',
      'next: subagent_started',
      'prompt_submitted',
      'turn_ended',
    ]);
  });
});

describe('a call', () => {
  const starting = (args = {}) => of('tool.starting', { callID: 'c', args });
  const askOf = (fields: object, args = {}) =>
    hear(BUSY, starting(args), of('permission.asked', { tool: { callID: 'c' }, ...fields })).at(-1).ask;

  test('stays open past the answer to one request, since it may make another', () => {
    const replied = of('permission.replied', { requestID: 'p1', reply: 'once' });
    const finished = of('tool.finished', { callID: 'c' });
    const events = hear(BUSY, starting(), asked('p1'), replied, asked('p2'), finished, finished);
    expect(events.slice(1).map(({ kind, call }) => `${kind} ${call}`)).toEqual([
      'call_starting c',
      'call_asking p1',
      'call_settled p1',
      'call_asking p2',
      'call_settled c',
    ]);
  });

  test('is answered through the hook that waits, and only while its request is open', () => {
    const waiting = of('request.waiting', { id: 'p' });
    const [told, waits] = hear(asked('p'), waiting);
    expect(told.reply).toBeNull();
    expect(['allow', 'deny', 'always'].map((id) => waits.reply({ kind: 'option', id, message: null }))).toEqual([
      { response: 'once' },
      { response: 'reject' },
      null,
    ]);
    expect(story(asked('p'), of('permission.replied', { requestID: 'p' }), waiting)).toHaveLength(2);
  });

  test("shows an edit as opencode's own diff", () => {
    const diff = 'Index: /a\n=====\n--- /a\n+++ /a\n@@ -1 +1 @@\n-x\n+y\n';
    expect(askOf({ permission: 'edit', metadata: { filepath: '/a', diff } })).toMatchObject({
      title: 'Edit /a',
      format: 'diff',
      detail: '--- /a\n+++ /a\n@@ -1 +1 @@\n-x\n+y',
    });
  });

  test('shows the input of a tool whose request has none', () => {
    expect(askOf({ permission: 'notes_add', patterns: ['*'] }, { text: 'Amber' })).toMatchObject({
      title: 'Use notes_add',
      detail: '{\n  "text": "Amber"\n}',
    });
  });

  test.each([
    [{ question: 'Which?' }, 'question', 1],
    [{ question: 'Which?', multiple: true }, 'question', 0],
    [{ question: 'Plan at a.md is complete. Would you like to switch to the build agent?' }, 'plan', 0],
  ])('that asks %j is a %s with %i options on its card', (question, kind, options) => {
    const [{ ask }] = hear(of('question.asked', { questions: [{ ...question, options: [{ label: 'Yes' }] }] }));
    expect([ask.kind, ask.options.length]).toEqual([kind, options]);
  });
});

test('a payload with no type is refused, and an unknown type says nothing', () => {
  expect(() => hear({ sessionID: 'main' })).toThrow();
  expect(hear(of('session.novelty'), { type: 'session.error' })).toEqual([]);
});
