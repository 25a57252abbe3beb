import { expect, test } from 'vitest';
import { readScreen, savedScreen, withFrame } from '../../../../test/saved-screens.ts';
import { keySteps } from './answers.ts';
import { read } from './screen.ts';

const MESSAGE = 'Please use the staging database for this and not production';
const PASTE = `\x1b[200~${MESSAGE}\x1b[201~`;

test.each([
  ['field-62x17', ['3', PASTE, undefined]],
  ['field-30x36', ['3', PASTE, undefined]],
  ['field-filled-40x20', [undefined, undefined, '\r']],
])('a denial goes on in %s, where the hint about Esc stands amid the field’s words', (screen, expected) => {
  const { dialog } = readScreen('copilot-permission-field-62x17');
  const steps = keySteps({ kind: 'option', id: 'deny', message: MESSAGE }, dialog, null);
  const keys = withFrame(savedScreen(`copilot-permission-${screen}`), (frame) =>
    steps.map((step) => step.keys(read(frame), frame.lines)),
  );
  expect(keys).toEqual(expected);
});

test('a blank row after an option that fills its last row does not end the list', () => {
  expect(readScreen('copilot-permission-gap-30x36').dialog.choices).toMatchObject([
    { id: 'allow', keys: '1' },
    { id: 'deny', keys: '3' },
  ]);
});
