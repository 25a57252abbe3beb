import { expect, test } from 'vitest';
import { savedScreen, withFrame } from '../../../../test/saved-screens.ts';
import { read } from './screen.ts';
import { keySteps } from './steps.ts';

const FEEDBACK = { kind: 'option', id: 'deny', message: 'Less' } as const;

/** `field` is the text in the plan's field, with the highlight on it. */
function screen(name: string, field?: string) {
  return withFrame(savedScreen(`gemini-${name}`), (frame) => {
    const moved = (row: string) => row.replace('● 1.', '  1.').replace('  3.  Type your feedback...', `● 3.  ${field}`);
    const lines = field ? frame.lines.map((row) => moved(row).replace('to select', 'to submit')) : frame.lines;
    return { lines, reading: read({ ...frame, lines }) };
  });
}

function keysOn(answer, { reading, lines }) {
  const { dialog } = screen('scene-plan-120x40').reading;
  return keySteps(answer, dialog, null).map((step) => step.keys(reading, lines));
}

test('Enter waits until the highlight is on the chosen option', () => {
  const approve = { kind: 'option', id: 'allow', message: null };
  expect(keysOn(approve, screen('scene-plan-120x40'))).toEqual(['\x1b[B', undefined]);
  expect(keysOn(approve, screen('scene-plan-120x40', 'Mine'))).toEqual(['\x1b[A', undefined]);
});

test('feedback is pasted only into an empty field', () => {
  expect(keysOn(FEEDBACK, screen('scene-plan-120x40', 'Type your feedback...'))).toEqual([
    '',
    '\x1b[200~Less\x1b[201~',
    undefined,
  ]);
  expect(keysOn(FEEDBACK, screen('scene-plan-120x40', 'Mine'))[1]).toBeUndefined();
});

test.each(['scene-shell-120x40', 'scene-question-120x40', 'scene-fresh-120x40'])(
  "%s takes no key of a plan's",
  (name) => {
    expect(keysOn(FEEDBACK, screen(name))).toEqual([undefined, undefined, undefined]);
  },
);
