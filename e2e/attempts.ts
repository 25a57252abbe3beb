/** A fan-out of practice agents in a small project, with a different change in each one's worktree. */
import { expect } from '@playwright/test';
import { git, makeRepository, withAuthor, write } from '../test/support/repository.ts';
import type { Desktop } from './desktop.ts';

const RETRY = `import { setTimeout as sleep } from 'node:timers/promises';

const ATTEMPTS = 5;

/** Calls until one call succeeds, or the attempts run out. */
export async function retry<Result>(call: () => Promise<Result>): Promise<Result> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await call();
    } catch (error) {
      if (attempt === ATTEMPTS) throw error;
      await sleep(1000);
    }
  }
}
`;
const TEST = `import { expect, test } from 'vitest';
import { delayOf } from '../src/retry.ts';

test('each wait is twice the last, up to 8 s', () => {
  expect([1, 2, 9].map(delayOf)).toEqual([250, 500, 8000]);
});
`;
const DELAY_OF = `ATTEMPTS = 5;

export function delayOf(attempt: number): number {
  return Math.min(8000, 250 * 2 ** (attempt - 1));
}`;
const CHANGES = [
  {
    'src/retry.ts': RETRY.replace('ATTEMPTS = 5;', DELAY_OF).replace('sleep(1000)', 'sleep(delayOf(attempt))'),
    'test/retry.test.ts': TEST,
    'README.md': '# Storefront\n\nA failed request is tried again, after a longer wait each time.\n',
  },
  { 'src/retry.ts': RETRY.replace('sleep(1000)', 'sleep(1000 * attempt)') },
];

export async function fanOut(desktop: Desktop) {
  const { folder } = desktop;
  write(withAuthor(makeRepository(folder)), {
    'src/retry.ts': RETRY,
    'README.md': '# Storefront\n\nA failed request is tried again, after a second.\n',
    '.interlock/worktree.yaml':
      'check: |\n  grep -q 8000 src/retry.ts || { echo "FAIL the wait has no limit"; exit 1; }\n',
  });
  git(folder, 'add', '.');
  git(folder, 'commit', '-m', 'Retry');
  const inputs = { task: 'Make the retries back off', profiles: ['practice', 'practice'] };
  const { id } = (await desktop.call('POST', '/recipes/fan-out/run', { cwd: folder, inputs })).body;
  await expect
    .poll(async () => (await desktop.call('GET', `/runs/${id}`)).body.state, { timeout: 60_000 })
    .toBe('completed');
  const { worktrees } = (await desktop.call('GET', '/worktrees')).body;
  for (const [index, { path }] of worktrees.entries()) write(path, CHANGES[index]);
  await desktop.page.getByRole('list', { name: 'Runs' }).getByRole('button').click();
  await desktop.palette.getByRole('button', { name: 'Compare the changes' }).click();
  return worktrees;
}
