import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { git, makeRepository, write } from '../test/support/repository.ts';
import { expect, test } from './fixture.ts';

test('a task runs in a worktree behind the user’s pane, waits on its decision, and keeps uncommitted work', async ({
  desktop,
}) => {
  const { page, palette } = desktop;
  write(makeRepository(desktop.folder), { '.interlock/worktree.yaml': 'setup: echo "No registry"; exit 1\n' });
  const mine = await desktop.startPractice('mine');
  await desktop.runCommand('Go to mine');
  await desktop.runCommand('New task');
  await page.keyboard.type('Edit the retry delay so that it backs off');
  await palette.getByRole('radio', { name: 'Practice' }).check();
  await palette.getByRole('radio', { name: 'A new worktree' }).check();
  await palette.getByLabel('Branch').fill('backoff');
  await page.keyboard.press('Enter');

  const row = page.getByRole('list', { name: 'Tasks' }).getByRole('button', { name: 'Edit the retry delay' });
  await expect(row).toContainText('Needs input');
  await expect(mine.keyboard).toBeFocused();
  const [{ agent, worktree }] = (await desktop.call('GET', '/tasks')).body.tasks;

  const setUp = page.getByRole('region', { name: 'Set-up', exact: true });
  await desktop.press('review');
  await expect(setUp).toBeFocused();
  await setUp.getByRole('button', { name: 'Approve and run' }).click();
  await expect(desktop.pane(agent).keyboard).toBeFocused();
  await expect(desktop.pane('set-up').root.getByRole('button')).toHaveText(['Close']);
  await desktop.runCommand('New task');
  await expect(palette.getByRole('textbox', { name: 'Folder' })).toHaveValue(/^(?!.*worktrees).*storefront$/);
  await page.keyboard.press('Escape');
  await desktop.press('overview');
  await page.getByRole('dialog', { name: 'Overview' }).getByRole('button', { name: 'Skip the set-up' }).click();
  await page.keyboard.press('Escape');

  writeFileSync(join(worktree.path, 'src/retry.ts'), 'export const DELAY = 250; // <b>doubles</b>\n');
  await row.click();
  const task = palette.getByRole('region', { name: 'Task' });
  await expect(task).toContainText('Waiting for your decision');
  await expect(task.getByRole('listitem')).toHaveText('src/retry.ts+1 −1');
  await task.getByLabel('Follow-up').fill('Then explain it');
  await page.keyboard.press('Enter');
  await expect(task.getByRole('alert')).toContainText('waiting for a decision');
  await expect(task.getByLabel('Follow-up')).toHaveValue('Then explain it');

  await task.getByRole('button', { name: 'Allow', exact: true }).click();
  await task.getByRole('button', { name: 'Go to the pane' }).click();
  await expect(row).toContainText('Completed');
  await expect.poll(() => desktop.isSettled(agent)).toBe(true);
  await desktop.runCommand('Show the tasks');
  await expect(task).toContainText('Retries now start at 250 ms');
  await task.getByRole('button', { name: 'Discard' }).click();
  await page.getByRole('alertdialog').getByRole('button', { name: 'Discard' }).click();
  await expect(task).toContainText('Its work is discarded');
  // The kept work is recorded before anything is deleted.
  await expect.poll(() => [existsSync(worktree.path), git(desktop.folder, 'branch')]).toEqual([false, '* main']);
  await task.getByRole('button', { name: 'Dismiss' }).click();
  await expect(row).toBeHidden();

  await palette.getByRole('button', { name: 'Show the worktrees' }).click();
  const listed = page.getByRole('listitem', { name: 'backoff' });
  await listed.getByRole('button', { name: 'Restore' }).click();
  await expect(listed).toContainText('Uncommitted work');
  await expect(listed).toContainText('Set this worktree up?');
  await listed.getByRole('button', { name: 'Start an agent' }).click();
  await expect(palette.getByRole('textbox', { name: 'Folder' })).toHaveValue(/backoff$/);
  await palette.getByRole('radio', { name: 'A new worktree' }).check();
  await expect(palette.getByRole('textbox', { name: 'Folder' })).toHaveValue(/storefront$/);
  await page.keyboard.press('Escape');
  await desktop.runCommand('Show the worktrees');
  await listed.getByRole('button', { name: 'Review' }).click();
  await expect(page.getByRole('article', { name: 'src/retry.ts' })).toContainText('DELAY = 250; // <b>doubles</b>');
});

test('a follow-up is sent once, however quickly Enter comes again', async ({ desktop }) => {
  const { palette } = desktop;
  const spec = { objective: 'Be slow', agent: { profile: 'practice', cwd: desktop.folder } };
  await desktop.call('POST', '/tasks', spec);
  await desktop.runCommand('Show the tasks');
  await expect(palette.getByRole('region', { name: 'Task' })).toContainText('Working');
  const [{ agent }] = (await desktop.call('GET', '/tasks')).body.tasks;
  const field = palette.getByLabel('Follow-up');
  await field.fill('Then explain it');
  await field.evaluate(({ form }: HTMLTextAreaElement) => {
    form?.requestSubmit();
    form?.requestSubmit();
  });
  await expect(field).toHaveValue('');
  const { requests } = (await desktop.call('GET', `/agents/${agent}/requests`)).body;
  expect(JSON.stringify(requests).match(/Then explain it/g)).toHaveLength(1);

  await palette.getByRole('button', { name: 'Mark done' }).click();
  await palette.getByRole('button', { name: 'Try again' }).click();
  await expect(palette.getByRole('navigation').getByRole('listitem')).toHaveText([/Be slow/, /Be slow.*Completed/]);
});
