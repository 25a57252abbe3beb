import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { applyPatch } from 'diff';
import { afterAll, expect, test } from 'vitest';
import { patchAsk } from './patch.ts';

const OLD = 'a\nsame\nb\nc\nsame\nd\n';
const cwd = mkdtempSync(join(tmpdir(), 'interlock-patch-'));
writeFileSync(join(cwd, 'f'), OLD);
afterAll(() => rmSync(cwd, { recursive: true }));

const ask = (rows: string) => patchAsk(`*** Begin Patch\n${rows}\n*** End Patch`, cwd, cwd);

test.each([
  ['the first match', '@@\n-same\n+x', 'a\nx\nb\nc\nsame\nd\n'],
  ['the match after an anchor', '@@ b\n-same\n+x', 'a\nsame\nb\nc\nx\nd\n'],
  ['no heading', ' c\n-same', 'a\nsame\nb\nc\nd\n'],
  ['two changes close together', '@@\n-same\n+x\n+y\n@@\n-same\n+z', 'a\nx\ny\nb\nc\nz\nd\n'],
  ['lines that are only added', '@@\n+x', `${OLD}x\n`],
  ['the end of the file', '@@\n-d\n+x\n*** End of File', 'a\nsame\nb\nc\nsame\nx\n'],
])('the diff of an update has the effect of the patch: %s', (_, body, after) => {
  expect(applyPatch(OLD, ask(`*** Update File: f\n${body}`).detail)).toBe(after);
});

test.each([
  ['*** Update File: f\n@@ c\n-same\n+x', 'Edit f', '--- f\n+++ f\n@@ -2,5 +2,5 @@\n same\n b\n c\n-same\n+x\n d'],
  ['*** Add File: new\n+x', 'Write new', '--- new\n+++ new\n@@ -0,0 +1,1 @@\n+x'],
  ['*** Add File: f\n+x', 'Write f', '--- f\n+++ f\n@@ -1,6 +1,1 @@\n-a\n-same\n-b\n-c\n-same\n-d\n+x'],
  ['*** Delete File: f', 'Delete f', '--- f\n+++ /dev/null\n@@ -1,6 +0,0 @@\n-a\n-same\n-b\n-c\n-same\n-d'],
  ['*** Update File: f\n*** Move to: g', 'Move f to g', '--- f\n+++ g'],
  ['*** Update File: f\n@@\n-absent\n+x', 'Edit f', '--- f\n+++ f\n@@\n-absent\n+x'],
  ['*** Update File: .\n@@ near\n-a', 'Edit .', '--- .\n+++ .\n@@ near\n-a'],
])('%j is shown as a diff', (rows, title, detail) => {
  expect(ask(rows)).toMatchObject({ title, detail, format: 'diff' });
});

test('an indented heading is not lost among the lines of a new file', () => {
  expect(ask('*** Add File: new\n+x\n  *** Delete File: f').detail).toContain('--- f\n+++ /dev/null');
});

test('files are parted by an empty line, since hunks with no numbers do not show where they end', () => {
  const { detail } = ask('*** Update File: f\n@@\n-absent\n*** Update File: g\n@@\n-absent');
  expect(detail).toBe('--- f\n+++ f\n@@\n-absent\n\n--- g\n+++ g\n@@\n-absent');
});

test('a file outside the agent’s folder is not read, whatever folder the hook claims', () => {
  const shown = (verb) => patchAsk(`*** ${verb} File: f\n`, join(cwd, 'inner'), cwd);
  expect(shown('Delete').detail).toBe('--- f\n+++ /dev/null');
  expect(shown('Add')).toMatchObject({ detail: '--- f\n+++ f', warnings: [expect.stringContaining('may replace')] });
});
