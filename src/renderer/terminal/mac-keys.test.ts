import { expect, test } from 'vitest';
import { macMoveOf } from './mac-keys.ts';

const PLAIN = { altKey: false, metaKey: false, ctrlKey: false, shiftKey: false };

test.each([
  [{ key: 'ArrowLeft', altKey: true }, '\x1bb'],
  [{ key: 'ArrowRight', altKey: true }, '\x1bf'],
  [{ key: 'ArrowLeft', metaKey: true }, '\x01'],
  [{ key: 'ArrowRight', metaKey: true }, '\x05'],
  [{ key: 'ArrowLeft' }, undefined],
  [{ key: 'ArrowUp', altKey: true }, undefined],
  [{ key: 'ArrowLeft', altKey: true, metaKey: true }, undefined],
  [{ key: 'ArrowLeft', altKey: true, shiftKey: true }, undefined],
])('%j types %j', (key, typed) => {
  expect(macMoveOf({ ...PLAIN, ...key })).toBe(typed);
});
