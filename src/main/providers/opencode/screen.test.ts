import { describe, expect, test } from 'vitest';
import { readScreen, reworded } from '../../../../test/saved-screens.ts';
import { COLLAPSED_PASTE } from '../reading.ts';
import { hookReader } from './hooks.ts';
import { opencode } from './index.ts';

const read = (name: string, alter?) => readScreen(`opencode-${name}`, alter);

describe('the composer', () => {
  test.each([
    ['draft-collapsed-paste-80x24', COLLAPSED_PASTE, 'agent'],
    ['draft-placeholder-words-80x24', 'Ask anything… "Fix broken tests"', 'agent'],
    ['slash-menu-80x24', '/', 'completion'],
    ['shell-empty-80x24', '', 'elsewhere'],
  ])('of %s holds %j and leads to %s', (name, text, route) => {
    expect(read(name).composer).toEqual({ text, route, clipped: false });
  });

  test('is not ready without the cursor, under a menu whose title no rule knows', () => {
    expect(read('palette-200x40', reworded('esc', '   '))).toMatchObject({ activity: 'unknown' });
    expect(read('help-80x24', reworded('esc/enter', ''))).toMatchObject({ activity: 'unknown' });
  });

  test("is ready under a reply that looks like a menu's title", () => {
    const titled = ({ lines }) => ({ lines: lines.with(7, '     Commands        esc') });
    expect(read('denied-80x24', titled).rule).toBe('opencode.idle');
  });
});

test('a first prompt that has no reply yet is work, although the footer does not say so', () => {
  const unanswered = ({ lines }) => ({ lines: lines.map((row, y) => (y > 3 && y < 17 ? '' : row)) });
  expect(read('draft-collapsed-paste-80x24', unanswered)).toMatchObject({ activity: 'working' });
});

test('a sub-agent that works on is background work', () => {
  expect([read('idle-background-agent-80x24').background, read('denied-80x24').background]).toEqual([true, false]);
});

describe('a dialog', () => {
  test.each([
    ['permission-bash-80x24', '\r'],
    ['permission-tall-40x20', '\r'],
    ['permission-fullscreen-80x24', '\r'],
    ['permission-moved-80x24', '\x1b[D\r'],
  ])('in %s allows once with %j', (name, keys) => {
    expect(read(name).dialog).toMatchObject({ armed: true, choices: [{ id: 'allow', keys }, { id: 'deny' }] });
  });

  test('has no choices where no highlight can be made out', () => {
    const plain = ({ cells }) => ({ cells: (y) => cells(y).map((cell) => ({ ...cell, color: -1 })) });
    expect(read('permission-bash-80x24', plain).dialog.choices).toEqual([]);
  });

  test.each([
    ['scene-question-40x20', ['Amber', 'Slate'], true],
    ['question-free-text-80x24', ['Amber', 'Slate'], false],
    ['question-two-80x24', [], true],
    ['question-review-80x24', [], true],
    ['permission-always-80x24', [], true],
  ])('in %s offers %j, and takes keys as choices: %s', (name, labels, armed) => {
    const { dialog } = read(name);
    expect([dialog.choices.map(({ label }) => label), dialog.armed]).toEqual([labels, armed]);
  });

  test("is its own request's, and no other's", () => {
    const asks = (permission: string, metadata = {}) => ({ type: 'permission.asked', permission, metadata });
    const chapters = Array.from({ length: 20 }, (_, chapter) => `touch chapter-${chapter}.md`).join('\n');
    const [, url] = /URL: (\S+)/.exec(read('permission-fetch-40x20').dialog.detail.replaceAll('\n', '')) ?? [];
    const question = { question: 'Which colour should the button be?' };
    const requests = Object.entries({
      'permission-bash-80x24': asks('bash', { command: 'touch one' }),
      'permission-tall-40x20': asks('bash', { command: chapters }),
      'scene-edit-200x50': asks('edit', { filepath: '/demo/notes.txt', diff: '' }),
      'permission-outside-80x24': asks('external_directory'),
      'permission-fetch-40x20': asks('webfetch', { url }),
      'scene-mcp-40x20': asks('notes_add_note'),
      'question-two-80x24': { type: 'question.asked', questions: [question, { question: 'And the border?' }] },
      longer: asks('bash', { command: 'touch one two' }),
      elsewhere: asks('edit', { filepath: '/demo/other.txt', diff: '' }),
      similar: asks('notes_add'),
    }).map(([name, payload]) => [name, hookReader()({ ...payload, sessionID: 's' })[0].ask]);
    for (const [name] of requests.slice(0, -3)) {
      const { dialog } = read(name);
      expect(requests.filter(([, ask]) => opencode.shows(dialog, ask)).map(([owner]) => owner)).toEqual([name]);
    }
  });
});

test('a scroll bar is no part of the conversation', () => {
  expect(read('scrollbar-queued-100x30').transcript).not.toMatch(/[█▀▄]/);
});

test('the notice of a prompt that was not sent says nothing of a later prompt', () => {
  const prompted = ({ lines }) => ({ lines: lines.map((row, y) => (y === 18 ? '  ┃  Try this' : row)) });
  expect([read('refused-100x30').ending.errorClass, read('refused-100x30', prompted).ending]).toEqual([
    'prompt_refused',
    null,
  ]);
});

describe('with --mini', () => {
  test.each([
    ['draft', 'one\ntwo', 'agent'],
    ['fresh', '', 'agent'],
    ['quiet', '', 'agent'],
    ['slash', '/one', 'completion'],
    ['shell', 'one', 'elsewhere'],
  ])('the composer of %s holds %j and leads to %s', (name, text, route) => {
    expect(read(`mini-${name}-100x30`).composer).toEqual({ text, route, clipped: false });
  });

  test('dialogs have their choices', () => {
    expect(read('mini-permission-100x30').dialog).toMatchObject({
      choices: [{ keys: '\r' }, { keys: '\x1b' }],
      subject: { kind: 'command', rows: ['touch x'] },
    });
    expect(read('mini-question-100x30').dialog.choices.map(({ label }) => label)).toEqual(['Amber', 'Slate']);
    expect(read('mini-rejection-100x30').rule).toBe('opencode.rejection');
  });
});

test("opencode 2's dialog can be answered by keys, beside its sidebar", () => {
  expect(readScreen('opencode-2-sidebar-permission-160x30').dialog).toMatchObject({
    detail: '$ touch deny',
    choices: [{ id: 'allow', keys: '\r' }, { id: 'deny' }],
  });
});
