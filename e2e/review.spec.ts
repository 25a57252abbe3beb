import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { git, makeRepository, write } from '../test/support/repository.ts';
import { fanOut } from './attempts.ts';
import { expect, test } from './fixture.ts';

test('a fan-out is compared and checked, and its winner goes through a conflict to the merge', async ({ desktop }) => {
  const { page, folder } = desktop;
  await page.setViewportSize({ width: 1280, height: 720 });
  const [winner] = await fanOut(desktop);
  const [first, second] = ['practice', 'practice-2'].map((name) => page.getByRole('article', { name, exact: true }));
  await expect(page.getByRole('dialog', { name: 'Comparison' })).toContainText('grep -q 8000');
  await page.getByRole('button', { name: 'Approve, and check them all' }).click();
  await expect(first).toContainText(/3 files.*Check passed.*delayOf/s);
  await expect(second).toContainText(/1 file.*Check failed.*FAIL the wait has no limit.*1000 \* attempt/s);

  await second.getByRole('button', { name: 'Pick this one' }).click();
  await page.getByRole('button', { name: 'Hand the check to the agent' }).click();
  await expect
    .poll(async () => (await desktop.call('GET', '/agents/practice-2/requests')).body.requests.at(-1).prompt)
    .toMatch(/does not pass.*grep -q 8000/s);
  await page.getByRole('button', { name: 'Compare', exact: true }).click();

  write(folder, { 'README.md': '# Storefront\n\nMine.\n' });
  git(folder, 'commit', '-am', 'Meanwhile');
  await first.getByRole('button', { name: 'Pick this one' }).click();
  const finish = page.getByRole('form', { name: 'Finish' });
  await finish.getByRole('radio', { name: 'Squash' }).check();
  await finish.getByRole('button', { name: 'Squash' }).click();
  await expect(finish.getByRole('alert')).toContainText(/nothing was changed.*README.md/s);
  await finish.getByRole('button', { name: 'Hand it to the agent' }).click();
  await expect(page.getByRole('article', { name: 'README.md' })).toContainText('<<<<<<<');
  await expect
    .poll(async () => (await desktop.call('GET', '/agents/practice/requests')).body.requests.at(-1).state)
    .toBe('completed');

  write(winner.path, { 'README.md': 'Both.\n' });
  await finish.getByRole('button', { name: 'Squash' }).click();
  await expect(desktop.toast).toContainText('Discarded 1 other attempt');
  await finish.getByRole('button', { name: 'Hide the form' }).click();
  await page.getByRole('button', { name: 'Finish…' }).click();
  await finish.getByRole('button', { name: 'Clean up' }).click();
  await expect(finish).toBeHidden();
  expect([git(folder, 'log', '-2', '--format=%s'), git(folder, 'branch')]).toEqual([
    'Make the retries back off\nMeanwhile',
    '* main',
  ]);
  expect(readFileSync(join(folder, 'README.md'), 'utf8')).toBe('Both.\n');
  await desktop.runCommand('Show the worktrees');
  await expect(page.getByRole('list', { name: 'Worktrees' }).getByRole('listitem')).toHaveText([
    /practice-2.*Discarded/,
  ]);
});

test('a review of 5,000 files is read and commented on from the keyboard, and a comment outlasts a reload', async ({
  desktop,
}) => {
  const { page, folder } = desktop;
  await page.setViewportSize({ width: 1280, height: 720 });
  makeRepository(folder);
  await desktop.startPractice('scout');
  const generated = Array.from({ length: 4999 }, (_, index) => [
    `generated/${index}.ts`,
    `export const N = ${index};\r\n`,
  ]);
  write(folder, { ...Object.fromEntries(generated), 'src/retry.ts': 'export const DELAY = 250;\n' });
  await desktop.runCommand('Go to scout');
  await desktop.press('changes');
  const review = page.getByRole('dialog', { name: 'Review' });
  await expect(review).toContainText('5,000 files +5,000 −1');
  await expect(review.getByRole('article').first().getByRole('row')).toHaveText('1export const N = 0;');
  expect(await review.getByRole('option').or(review.getByRole('article')).count()).toBeLessThan(100);

  await page.keyboard.press('End');
  const file = review.getByRole('article', { name: 'src/retry.ts' });
  await expect(file.locator('.hljs-keyword').first()).toBeInViewport();
  for (const key of ['Enter', 'ArrowDown', 'Enter']) await page.keyboard.press(key);
  await expect(file.getByRole('textbox', { name: 'Comment on line 1' })).toBeFocused();
  await page.keyboard.type('Why');
  await page.keyboard.press('Enter');
  await file.getByRole('button', { name: 'Edit the comment' }).click();
  await expect(file.getByRole('textbox')).toBeFocused();
  await page.keyboard.type(' <b>250</b>?');
  await expect(review.getByRole('listitem')).toHaveText(['retry.ts:1Why <b>250</b>?']);
  await page.keyboard.press('Enter');
  await expect(file.locator('.comment')).toHaveText('Why <b>250</b>?');
  await review.getByRole('radio', { name: 'Split' }).check();
  await expect(file.getByRole('row').first()).toContainText(/1000.*250/);

  await page.reload();
  await page.getByRole('button', { name: 'Review the changes of scout' }).click();
  await review.getByRole('button', { name: 'Send the comment to scout' }).click();
  await expect
    .poll(async () => (await desktop.call('GET', '/agents/scout/requests')).body.requests)
    .toMatchObject([
      {
        state: 'completed',
        prompt: expect.stringContaining('src/retry.ts:1\n> export const DELAY = 250;\nWhy <b>250</b>?'),
      },
    ]);
});
