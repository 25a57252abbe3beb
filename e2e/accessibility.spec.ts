import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import axe from 'axe-core';
import { makeRepository } from '../test/support/repository.ts';
import type { Desktop } from './desktop.ts';
import { expect, test } from './fixture.ts';

const WCAG_AA = ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa'];

async function audit({ page }: Desktop, screen: string) {
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme });
    const faults = await page.evaluate(async (runOnly) => {
      // A colour that is still fading in is not the one that the user reads.
      for (const animation of document.getAnimations()) animation.cancel();
      // What a terminal shows is its program's. The contrast test covers the palettes.
      const { violations } = await (window as unknown as { axe: typeof axe }).axe.run(
        { exclude: ['.xterm-rows'] },
        { runOnly, resultTypes: ['violations'] },
      );
      return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}\n${node.failureSummary}`));
    }, WCAG_AA);
    expect.soft(faults, `${screen}, ${colorScheme}`).toEqual([]);
  }
}

test('axe finds no fault on the main screens, in either theme', async ({ desktop }) => {
  test.slow();
  const { page } = desktop;
  await page.evaluate(axe.source);
  await expect(page.getByRole('button', { name: 'Try the practice agent' })).toBeVisible();
  await audit(desktop, 'the first run');

  const pane = await desktop.startPractice('alpha');
  await desktop.prompt('alpha', 'test');
  await expect(pane.card.getByRole('button', { name: 'Allow', exact: true })).toBeEnabled();
  await desktop.runCommand('Inspect this pane');
  writeFileSync(desktop.settingsFile, '{"theme": 1}');
  await expect(page.getByRole('region', { name: 'Mistakes in the settings' })).toBeVisible();
  await audit(desktop, 'a pane with a card and the inspector');

  await desktop.press('palette');
  await expect(desktop.palette).toBeVisible();
  await audit(desktop, 'the palette');
  await page.keyboard.press('Escape');

  for (const command of [
    'Start an agent',
    'Send a prompt',
    'Open the inbox',
    'Show the overview',
    'Search the history',
  ]) {
    await desktop.runCommand(command);
    await expect(page.getByRole('dialog')).toBeVisible();
    await audit(desktop, command);
    await page.keyboard.press('Escape');
    await expect(page.getByRole('dialog')).toBeHidden();
  }
});

test('axe finds no fault on the queue, task and recipe pages', async ({ desktop }) => {
  test.slow();
  const { page, palette } = desktop;
  await page.evaluate(axe.source);
  makeRepository(desktop.folder);
  const pane = await desktop.startPractice('alpha');
  await desktop.call('PATCH', '/agents/alpha/requests', { paused: true });
  await desktop.call('POST', '/agents/alpha/requests', { kind: 'submit_prompt', payload: { prompt: 'Later' } });
  await desktop.call('POST', '/agents/alpha/reminders', {
    reminders: [{ mode: 'one_off', title: 'Check CI', prompt: 'Check CI', start_after_seconds: 3600 }],
  });
  await desktop.call('POST', '/mail/send', { to: 'alpha', subject: 'Schema', body: 'It has changed.' });
  for (const command of ['Show the queue', 'Show the reminders', 'Show the mail']) {
    await desktop.runCommand(command);
    await expect(pane.root.getByRole('listitem')).toHaveCount(1);
    await audit(desktop, command);
  }
  await page.getByRole('button', { name: 'Close the agenda' }).click();

  await desktop.runCommand('New task');
  await palette.getByLabel('Objective').fill('Edit the retry delay');
  await palette.getByRole('radio', { name: 'Practice' }).check();
  await palette.getByRole('radio', { name: 'A new worktree' }).check();
  await audit(desktop, 'a new task');
  await palette.getByRole('button', { name: 'Start task' }).click();
  const row = page.getByRole('list', { name: 'Tasks' }).getByRole('button');
  await expect(row).toContainText('Needs input');
  const [{ worktree }] = (await desktop.call('GET', '/tasks')).body.tasks;
  writeFileSync(join(worktree.path, 'src/retry.ts'), 'export const DELAY = 250;\u200b\n');
  await row.click();
  await expect(palette).toContainText('src/retry.ts+1');
  await audit(desktop, 'a task with its changes');
  await palette.getByRole('button', { name: 'Review' }).click();
  await page.getByRole('button', { name: 'Finish…' }).click();
  await page.getByRole('button', { name: 'Comment on line 1' }).click();
  await expect(page.getByRole('article')).toContainText('DELAY = 250;U+200B');
  await audit(desktop, 'a review');
  await page.getByRole('button', { name: 'Close Esc' }).click();

  await desktop.runCommand('Give one task');
  await palette.getByLabel('Task').fill('Test the client');
  const practice = palette.getByRole('checkbox', { name: 'Practice' });
  await practice.uncheck();
  await palette.getByRole('button', { name: 'Preview' }).click();
  await expect(palette.getByRole('alert')).toHaveText('Choose an agent beside “Start”.');
  await audit(desktop, 'a recipe’s form');
  await practice.check();
  await palette.getByRole('button', { name: 'Preview' }).click();
  await expect(palette.getByRole('region', { name: 'What it will do' })).toBeVisible();
  await audit(desktop, 'a recipe’s preview');
  await palette.getByRole('button', { name: 'Run' }).click();
  await expect(palette.getByRole('button', { name: 'Allow', exact: true })).toBeEnabled();
  await audit(desktop, 'a run that waits on a decision');
});

test('axe finds no fault on the card of a warning, an edit, a form or a plan, open or folded', async ({ desktop }) => {
  test.slow();
  await desktop.page.evaluate(axe.source);
  await desktop.page.setViewportSize({ width: 1920, height: 1080 });
  for (const name of ['curl', 'edit', 'form', 'plan']) {
    const { card } = await desktop.startPractice(name);
    await desktop.prompt(name, name);
    await expect(card).toBeVisible();
  }
  await expect(desktop.page.locator('.decision[data-armed="true"]')).toHaveCount(4);
  await audit(desktop, 'four open cards');
  await desktop.page.setViewportSize({ width: 1280, height: 720 });
  await expect(desktop.page.locator('.decision[data-folded="true"]')).toHaveCount(4);
  await audit(desktop, 'four bars');
});
