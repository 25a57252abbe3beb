import { expect, test } from 'vitest';
import { withoutControls } from './pasted-text.ts';

test('a paste keeps its lines and tabs, and cannot end itself', () => {
  expect(withoutControls('a\tb\r\n\x1b[201~\x9b\x03c')).toBe('a\tb\r\n[201~c');
});
