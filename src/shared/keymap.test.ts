import { describe, expect, test } from 'vitest';
import { chordLabel, parseChord } from './chords.ts';
import { COMMAND_IDS, COMMAND_SPECS } from './commands.ts';
import { Keymap } from './keymap.ts';

const press = (held: string, key: string, code = `Key${key.toUpperCase()}`) => ({
  key,
  code,
  ctrlKey: held.includes('ctrl'),
  altKey: held.includes('alt'),
  shiftKey: held.includes('shift'),
  metaKey: held.includes('cmd'),
});
const mac = new Keymap({}, 'darwin');
const linux = new Keymap({}, 'linux');

test('the default keys obey the rules that a user’s must, on both platforms', () => {
  expect([mac.problems, linux.problems]).toEqual([[], []]);
});

test('no default key is given to two commands', () => {
  const counts = (keymap: Keymap) => COMMAND_IDS.map((id) => keymap.chordsOf(id).length);
  expect(counts(mac)).toEqual(COMMAND_IDS.map((id) => COMMAND_SPECS[id].mac.length));
  expect(counts(linux)).toEqual(COMMAND_IDS.map((id) => COMMAND_SPECS[id].linux.length));
});

test('a key that a user bound before it became a default stays theirs', () => {
  const keymap = new Keymap({ zoom: 'Ctrl+Shift+Z' }, 'linux');
  expect([keymap.problems, keymap.commandFor(press('ctrl shift', 'z')), keymap.chordsOf('reopen')]).toEqual([
    [],
    'zoom',
    [],
  ]);
});

test.each([
  ['new_workspace', press('cmd', 'n'), '⌘N'],
  ['new_tab', press('cmd', 't'), '⌘T'],
  ['split_right', press('cmd', 'd'), '⌘D'],
  ['split_down', press('cmd shift', 'd'), '⇧⌘D'],
  ['close', press('cmd', 'w'), '⌘W'],
  ['workspace_1', press('cmd', '1', 'Digit1'), '⌘1'],
  ['workspace_9', press('cmd', '9', 'Digit9'), '⌘9'],
  ['palette', press('cmd shift', 'p'), '⇧⌘P'],
  ['review', press('cmd shift', 'u'), '⇧⌘U'],
  ['zoom', press('cmd shift', 'Enter', 'Enter'), '⇧⌘↩'],
  ['focus_left', press('cmd alt', 'ArrowLeft', 'ArrowLeft'), '⌥⌘←'],
  ['next_tab', press('cmd shift', '}', 'BracketRight'), '⇧⌘]'],
] as const)('on macOS, %s has the key that it has in cmux', (command, pressed, label) => {
  expect(mac.commandFor(pressed)).toBe(command);
  expect(mac.chordsOf(command).map((chord) => chordLabel(chord, 'darwin'))[0]).toBe(label);
});

describe.each(['linux', 'darwin'])('on %s', (platform) => {
  test('no Ctrl+letter or Alt+letter is taken, and none can be', () => {
    const defaults = new Keymap({}, platform);
    for (const letter of 'abcdefghijklmnopqrstuvwxyz') {
      for (const held of ['ctrl', 'alt', 'ctrl+alt', 'alt+shift']) {
        const keymap = new Keymap({ find: `${held}+${letter}` }, platform);
        expect(keymap.problems).toEqual([{ command: 'find', message: expect.stringContaining('belongs to the') }]);
        expect(defaults.commandFor(press(held, letter))).toBeUndefined();
      }
    }
  });

  test.each(['P', 'Shift+Enter', 'Escape', 'Ctrl+[', 'Ctrl+Space'])('%s cannot be taken from programs', (key) => {
    expect(new Keymap({ find: key }, platform).problems).toHaveLength(1);
  });

  test('every command can lose its keys', () => {
    const keymap = new Keymap(Object.fromEntries(COMMAND_IDS.map((id) => [id, null])), platform);
    expect(COMMAND_IDS.flatMap((id) => keymap.chordsOf(id))).toEqual([]);
  });
});

test.each([
  ['Russian', press('ctrl shift', 'З', 'KeyP'), 'palette'],
  ['Greek', press('ctrl shift', 'Τ', 'KeyT'), 'new_tab'],
  ['Russian, for a mark', press('ctrl', 'б', 'Comma'), 'settings'],
  ['Dvorak', press('ctrl shift', 'P', 'KeyR'), 'palette'],
  ['Dvorak, for a mark where W would close a pane', press('ctrl shift', '<', 'KeyW'), undefined],
  ['AZERTY, for a letter', press('ctrl shift', 'A', 'KeyQ'), 'review'],
  ['AZERTY, for a digit', press('alt', "'", 'Digit4'), 'workspace_4'],
  ['German', press('ctrl', '+', 'BracketRight'), 'font_bigger'],
  ['US, for the undo of Ctrl+_', press('ctrl shift', '_', 'Minus'), undefined],
  ['Russian, for Ctrl+C', press('ctrl', 'с', 'KeyC'), undefined],
])('a key is recognised on a layout: %s', (_layout, pressed, command) => {
  expect(linux.commandFor(pressed)).toBe(command);
});

test.each([
  ['Hebrew', press('cmd', 'א', 'KeyT'), 'new_tab'],
  ['Russian', press('cmd', 'в', 'KeyD'), 'split_right'],
])('a letter’s key works on macOS whatever %s types with it', (_layout, pressed, command) => {
  expect(mac.commandFor(pressed)).toBe(command);
});

test('a rebound command answers to its new keys and gives up its old one', () => {
  const keymap = new Keymap({ palette: ['f1', 'shift + control + y'] }, 'linux');
  const presses = [press('', 'F1', 'F1'), press('ctrl shift', 'Y'), press('ctrl shift', 'P')];
  expect(presses.map((each) => keymap.commandFor(each))).toEqual(['palette', 'palette', undefined]);
});

test('a conflict names both commands, and two commands may swap keys', () => {
  expect(new Keymap({ palette: 'Ctrl+Shift+F' }, 'linux').problems).toEqual([
    { command: 'palette', message: '"Ctrl+Shift+F" already runs "find" (Find). Give that another key, or null.' },
  ]);
  expect(new Keymap({ palette: 'Ctrl+Shift+F', find: 'Ctrl+Shift+P' }, 'linux').problems).toEqual([]);
});

test.each(['', 'Ctrl+', 'Hyper+P', 'Ctrl+Shift+PP', 'constructor+P'])('"%s" is not a key', (text) => {
  expect(parseChord(text)).toBeUndefined();
});

test('a user who had bound the overview’s key keeps it', () => {
  const keymap = new Keymap({ zoom: 'Ctrl+Shift+Y' }, 'linux');
  expect([keymap.problems, keymap.commandFor(press('ctrl shift', 'y'))]).toEqual([[], 'zoom']);
});
