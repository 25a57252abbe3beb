import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { commandAsk, editAsk, permission, writeAsk } from '../providers/asks.ts';
import { Decisions } from './decisions.ts';
import { shownFrom } from './files.ts';

const root = realpathSync(mkdtempSync(join(tmpdir(), 'interlock-files-')));
const folder = join(root, 'demo');
mkdirSync(folder);
afterAll(() => rmSync(root, { recursive: true }));

const numbered = (count: number, word = 'line') =>
  Array.from({ length: count }, (_, n) => `${word} ${n + 1}\n`).join('');
const outside = (path: string) => `This is outside the agent’s folder: ${path}`;

function file(name: string, content: string | Buffer) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

test.each(['\n', '\r\n'])('an edit has context and true line numbers, with %j for line ends', (end) => {
  const path = file('a.ts', numbered(30).replaceAll('\n', end));
  expect(shownFrom(folder, editAsk({ path, old_string: '20\nline', new_string: '$&\nrow' }))).toEqual({
    title: 'Edit a.ts',
    detail:
      '--- a.ts\n+++ a.ts\n@@ -17,8 +17,8 @@\n line 17\n line 18\n line 19\n-line 20\n-line 21\n+line $&\n+row 21\n line 22\n line 23\n line 24',
    warnings: [],
  });
});

test('every match has its hunk, and a match that is missing or in doubt has no line numbers', () => {
  const path = file('b.ts', `old\n${numbered(20)}old\n`);
  const detail = (input) => shownFrom(folder, editAsk({ path, old_string: 'old', new_string: 'new', ...input })).detail;
  expect(detail({ replace_all: true }).match(/^@@.*/gm)).toEqual(['@@ -1,4 +1,4 @@', '@@ -19,4 +19,4 @@']);
  expect(detail({})).toBe('--- b.ts\n+++ b.ts\n-old\n+new');
  expect(detail({ old_string: 'absent' })).toBe('--- b.ts\n+++ b.ts\n-absent\n+new');
});

test('a write shows what it replaces, follows or creates', () => {
  file('c', 'one\ntwo\n');
  const hunks = (input) =>
    shownFrom(folder, writeAsk({ path: 'c', content: 'one\n', ...input }))
      .detail.split('\n')
      .slice(2);
  expect(hunks({})).toEqual(['@@ -1,2 +1,1 @@', ' one', '-two']);
  expect(hunks({ mode: 'append' })).toEqual(['@@ -1,2 +1,3 @@', ' one', ' two', '+one']);
  expect(hunks({ path: 'new/d' })).toEqual(['@@ -0,0 +1,1 @@', '+one']);
});

test('a rewrite that is too big to compare shows all of both texts', () => {
  const { detail } = shownFrom(folder, writeAsk({ path: file('e', numbered(600)), content: numbered(700, 'row') }));
  const rows = detail.split('\n');
  expect([rows[2], rows.length]).toEqual(['@@ -1,600 +1,700 @@', 3 + 600 + 700]);
});

test.each([
  ['pipe', (name) => execFileSync('mkfifo', [join(folder, name)])],
  ['large', (name) => file(name, 'a\n'.repeat(600_000))],
  ['binary', (name) => file(name, Buffer.from([1, 0, 2]))],
  ['loop', (name) => symlinkSync(name, join(folder, name))],
])('a file that cannot be compared is not, and the card says so (%s)', (path, make) => {
  make(path);
  expect(shownFrom(folder, writeAsk({ path, content: 'new\n' }))).toMatchObject({
    detail: `--- ${path}\n+++ ${path}\n+new`,
    warnings: ['This may replace a file whose present content cannot be shown.'],
  });
});

test('a path that leads out of the folder stays as it is, with a warning that says where it leads', () => {
  symlinkSync(root, join(folder, 'up'));
  symlinkSync('../missing', join(folder, 'dangling'));
  for (const [path, target] of [
    [`${folder}2/x`, `${folder}2/x`],
    ['../x', `${root}/x`],
    [`${folder}/up/x`, `${root}/x`],
    ['dangling', `${root}/missing`],
    ['~/x', '~/x'],
  ]) {
    const ask = editAsk({ path, old_string: 'a', new_string: 'b' });
    expect(shownFrom(folder, ask)).toMatchObject({ title: `Edit ${path}`, warnings: [outside(target)] });
  }
});

test('a folder that is reached through a link still holds its files', () => {
  symlinkSync(folder, join(root, 'alias'));
  expect(shownFrom(join(root, 'alias'), writeAsk({ path: `${folder}/..f`, content: '' }))).toMatchObject({
    title: 'Write ..f',
    warnings: [],
  });
});

test("in an agent's own diff, only the headers are renamed", () => {
  const hunk = `@@ -1 +1 @@\n--- ${folder}/sql\n+++ ${folder}/sql`;
  const diff = (name) => `--- ${name}\n+++ ${name}\n${hunk}\n--- /dev/null\n+++ ${root}/b\n@@ -0,0 +1 @@\n+b`;
  expect(shownFrom(folder, permission(`Edit ${folder}/a`, '', diff(`${folder}/a`), 'diff'))).toEqual({
    title: 'Edit a',
    detail: diff('a'),
    warnings: [outside(`${root}/b`)],
  });
  const patch = (name) => `*** Begin Patch\n*** Update File: ${name}\n@@\n--- /a\n+++ /b\n*** End Patch`;
  expect(shownFrom(folder, permission('Edit', '', patch(`${folder}/a`), 'diff'))).toMatchObject({
    detail: patch('a'),
    warnings: [],
  });
});

test('a line break in a name adds no line to the diff', () => {
  expect(shownFrom(folder, writeAsk({ path: 'g\n+x', content: 'y\n' })).detail).toBe(
    '--- "g\\n+x"\n+++ "g\\n+x"\n@@ -0,0 +1,1 @@\n+y',
  );
});

test('a command is shown as it is', () => {
  expect(shownFrom(folder, commandAsk({ command: `rm ${folder}/a` }))).toBeNull();
});

test('a card holds still when its hook is posted again after the file has changed', () => {
  const decisions = new Decisions(
    () => false,
    (ask) => shownFrom(folder, ask),
    () => {},
  );
  const request = { call: 'one', subagent: null, ask: writeAsk({ path: file('h', 'first\n'), content: 'new\n' }) };
  decisions.ask(request, null);
  file('h', 'second\n');
  decisions.ask(request, null);
  expect(decisions.pending).toMatchObject([{ request, shown: { detail: expect.stringContaining('-first') } }]);
});
