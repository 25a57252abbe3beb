import { expect, test } from 'vitest';
import { readScreen, reworded, SCREEN_NAMES, savedScreen } from '../../../../test/saved-screens.ts';
import { permission, questionAsk, writeAsk } from '../asks.ts';
import { shows } from '../dialog.ts';

const scene = (name, alter?) => readScreen(`gemini-scene-${name}`, alter);
const command = (text) => permission('', text, text, 'command');
const chapters = (last) => command(`touch ${Array.from({ length: last }, (_, n) => `chapter-${n + 1}.md`).join(' ')}`);
const tool = (name) => permission('', name, '{}', 'text');
const question = (text) => questionAsk({ questions: [{ question: text }] });

test.each(SCREEN_NAMES.filter((name) => name.startsWith('gemini-')))('the title says nothing of %s', (name) => {
  for (const title of ['◇  Ready (demo)', '✦  Working… (demo)']) {
    expect(readScreen(name, () => ({ title })).activity).toBe(savedScreen(name).expect.activity);
  }
});

test('a prompt in the conversation is no composer', () => {
  const upToPrompt = ({ lines }) => ({ lines: lines.slice(0, lines.findIndex((row) => row.startsWith('▀')) + 1) });
  expect(scene('after-tool-120x40', upToPrompt).rule).toBe('unrecognised');
});

test.each([
  ['shell-40x20', chapters(14), chapters(13), ['1', '3']],
  ['shell-200x50', chapters(14), chapters(15), ['1', '3']],
  ['write-40x20', writeAsk({ path: '/demo/notes.txt', content: '' }), writeAsk({ path: 'a', content: '' }), ['1', '4']],
  ['mcp-40x20', tool('mcp__notes__add_note'), tool('mcp__diary__add_note'), ['1', '4']],
  ['question-40x20', question('Which colour should the button be?'), question('Which colour?'), ['1', '2']],
])('%s shows its own request, and has a key for each choice', (name, own, other, keys) => {
  const { dialog } = scene(name);
  expect([shows(dialog, own), shows(dialog, other)]).toEqual([true, false]);
  expect(dialog.choices.map((choice) => choice.keys)).toEqual(keys);
});

test('an edit whose path is cut short is known by its lines', () => {
  const { dialog } = scene('write-64x24', reworded('notes.txt', 'a/.../b.md'));
  const writing = (content) => writeAsk({ path: '/demo/a/deep/b.md', content });
  expect([shows(dialog, writing('before\n')), shows(dialog, writing('other\n'))]).toEqual([true, false]);
});

test('a dialog is no request until its command is drawn', () => {
  const unmeasured = ({ lines }) => ({ lines: lines.filter((row) => !row.startsWith('│ │')) });
  expect(scene('shell-120x40', unmeasured)).toMatchObject({ activity: 'unknown', dialog: null });
});

test("a question is no permission, whatever its options' labels", () => {
  expect(scene('question-120x40', reworded('Amber     ', 'Allow once')).dialog.kind).toBe('question');
});

test('a dialog is seen above a composer too', () => {
  let composer = [];
  scene('fresh-120x40', ({ lines }) => {
    composer = lines.slice(lines.findIndex((row) => row.startsWith('─')) - 2);
  });
  const both = ({ lines }) => ({ lines: [...lines.filter((row) => /^[╭│╰]/.test(row)), ...composer] });
  expect(scene('shell-120x40', both)).toMatchObject({ activity: 'blocked', composer: { route: 'agent' } });
});

test.each([
  ['with its spinner switched off', /^ [\u2801-\u28ff]/, ' '],
  ["with a hook's name in place of its words", /Thinking.*/, 'Executing Hook: Interlock'],
])('it is at work %s', (_, from, to) => {
  expect(scene('quiet-stream-120x40', reworded(from, to)).activity).toBe('working');
});

test.each([
  ['with no background colour', /[▄▀]/g, '─', 'idle'],
  ['in YOLO mode', /^ >/, ' *', 'idle'],
  ['in shell mode', /^ >/, ' !', 'unknown'],
])('a composer %s', (_, from, to, activity) => {
  expect(scene('fresh-64x24', reworded(from, to))).toMatchObject({ activity, composer: { text: '' } });
});

test.each([
  ['│ Button (Focused) passed', 'idle'],
  ['│ 1: sleep (PID: 7) (Focused)', 'unknown'],
])('under a box with %j it is %s', (row, activity) => {
  expect(scene('after-tool-120x40', reworded(/^│.*/, row)).activity).toBe(activity);
});

test('the queue gives its rows, and a draft that scrolls is clipped', () => {
  expect(scene('queued-40x20').queued).toEqual(['Then update the changelog']);
  expect(scene('draft-scrolled-40x20').composer).toMatchObject({ clipped: true, text: expect.stringMatching(/70$/) });
});
