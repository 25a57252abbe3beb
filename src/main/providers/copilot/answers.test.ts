import { expect, test } from 'vitest';
import { readScreen, savedScreen, withFrame } from '../../../../test/saved-screens.ts';
import { keySteps } from './answers.ts';
import { read } from './screen.ts';

test('a denial goes into its field when the hint about Esc stands amid the wrapped placeholder', () => {
  const name = 'copilot-permission-field-62x17';
  const steps = keySteps({ kind: 'option', id: 'deny', message: 'Not now' }, readScreen(name).dialog, null);
  const keys = withFrame(savedScreen(name), (frame) => steps.map((step) => step.keys(read(frame), frame.lines)));
  expect(keys).toEqual(['3', '\x1b[200~Not now\x1b[201~', undefined]);
});

test('a blank row after an option that fills its last row does not end the list', () => {
  expect(readScreen('copilot-permission-gap-30x36').dialog.choices).toMatchObject([
    { id: 'allow', keys: '1' },
    { id: 'deny', keys: '3' },
  ]);
});
