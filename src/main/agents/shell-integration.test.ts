import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { DrainFlag } from './shell-integration.ts';

test.each([
  [false, 'write, confirmed a, submitted a'],
  [false, 'write, submitted a, confirmed a'],
  [true, 'write, submitted a'],
  [true, 'write, submitted a, unread, confirmed a'],
  [true, 'write, confirmed a'],
  [true, 'write, submitted a, write, confirmed a'],
  [true, 'write, submitted a, write, submitted b, confirmed a'],
])('whether the shell throws away waiting input is %s after: %s', (isRaised, steps) => {
  const scratch = mkdtempSync(join(tmpdir(), 'interlock-drain-'));
  onTestFinished(() => rmSync(scratch, { recursive: true }));
  const flag = new DrainFlag(scratch);
  const isAllRead = () => !steps.includes('unread');
  for (const [step, submission_id] of steps.split(', ').map((each) => each.split(' '))) {
    if (step === 'write') flag.raise();
    if (step === 'confirmed') flag.hear({ kind: 'submission_changed', state: 'confirmed', submission_id }, isAllRead);
    if (step === 'submitted') flag.hear({ kind: 'control_prompt_submitted', submission_id }, isAllRead);
  }
  expect(existsSync(join(scratch, 'drain'))).toBe(isRaised);
});
