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
  ['shell-40x20', chapters(14), chapters(13), ['1', '2', '3']],
  ['shell-200x50', chapters(14), chapters(15), ['1', '2', '3']],
  [
    'write-40x20',
    writeAsk({ path: '/demo/notes.txt', content: '' }),
    writeAsk({ path: 'a', content: '' }),
    ['1', '2', '4'],
  ],
  ['mcp-40x20', tool('mcp__notes__add_note'), tool('mcp__diary__add_note'), ['1', '2', '4']],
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

const mode = (name, alter?) => readScreen(`gemini-${name}-80x24`, alter);

test.each([
  ['alternate-write', writeAsk({ path: '/demo/notes.txt', content: '' }), ['1', '2', '4']],
  ['alternate-question', question('Which colour should the button be?'), ['1', '2']],
  ['buffer-shell', command('touch one'), ['1', '2', '3']],
  ['reader-shell', command('touch one'), ['1', '2', '3']],
  ['reader-write', writeAsk({ path: '/demo/notes.txt', content: '' }), ['1', '2', '4']],
  ['reader-fetch', tool('Do you want to proceed?'), ['1', '3']],
  ['reader-question', question('Which colour should the button be?'), []],
])('%s shows its own request, and has a key for each choice that it draws', (name, own, keys) => {
  const { dialog } = mode(name);
  expect([shows(dialog, own), shows(dialog, command('touch two'))]).toEqual([true, false]);
  expect(dialog.choices.map((choice) => choice.keys)).toEqual(keys);
});

test.each(['buffer', 'minimal', 'reader'])('a draft is read whole in the %s mode', (name) => {
  expect(mode(`${name}-draft`).composer).toEqual({ text: 'a draft\nof two lines', route: 'agent', clipped: false });
});

test.each(['alternate', 'minimal'])('a list of completions is seen in the %s mode', (name) => {
  expect(mode(`${name}-slash`).composer.route).toBe('completion');
});

test.each(['alternate', 'buffer', 'minimal', 'reader'])("a refusal has the hook's words in the %s mode", (name) => {
  expect(mode(`${name}-refused`).ending.words).toBe('Not on my watch');
});

test('a stop that was refused is no ending', () => {
  const atWork = reworded(/^ {2}Executing Hooks.*/, ' ⠧ Thinking... (esc to cancel, 4s)');
  expect(mode('buffer-refused', atWork)).toMatchObject({ activity: 'working', ending: null });
});

test('an ending that the user has scrolled back to is none', () => {
  expect(mode('alternate-denied', reworded(/(?<=cancelled\.) +█/, '')).ending).toBeNull();
});

test.each([
  ['✦  Working… (demo)', 'working'],
  ['Gemini CLI (demo)', 'working'],
  ['◇  Ready (demo)', 'idle'],
])("with hooks' names filling the status row, the title %j makes it %s", (title, activity) => {
  const covered = reworded(/^ {2}Executing Hooks.*/, '? for shortcutss: ./scripts/check-everything.sh');
  expect(mode('buffer-refused', (frame) => ({ ...covered(frame), title })).activity).toBe(activity);
});
