import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Locator } from '@playwright/test';
import type { Desktop } from './desktop.ts';
import { expect, test } from './fixture.ts';
import { openStandIn } from './stand-in.ts';

const fact = (inspector: Locator, name: string) => inspector.locator(`dt:text-is("${name}") + dd`);
const policy = (inspector: Locator, name: string) => inspector.getByRole('listitem', { name });
const timeline = (inspector: Locator) => inspector.getByRole('list', { name: 'Timeline' }).getByRole('listitem');

/** The system's save dialog cannot be driven, so this plays the user's choice in it. */
function chooseFile(desktop: Desktop, filePath: string) {
  return desktop.inMain(({ dialog }, filePath) => {
    dialog.showSaveDialog = async () => ({ canceled: false, filePath });
  }, filePath);
}

test('the inspector follows a turn through its permission, without resizing the terminal', async ({ desktop }) => {
  const { inspector, card, keyboard, screen } = await desktop.startPractice('scout');
  await expect(screen).toContainText(/scripted/i);
  const cols = async () => (await desktop.call('GET', '/agents/scout/screen')).body.cols;
  const before = await cols();
  await desktop.page.getByRole('button', { name: 'Inspect scout' }).click();
  await expect(inspector).toBeFocused();
  await expect(inspector.locator('.four dd')).toHaveText(['Idle', 'Stable', 'None', 'Between turns']);
  await expect(policy(inspector, 'ready_only')).toContainText('Would send');

  await desktop.prompt('scout', 'test');
  await expect(fact(inspector, 'Activity')).toHaveText('Blocked');
  await expect(policy(inspector, 'always')).toContainText('Would refuseThe agent is waiting for your decision.');
  await desktop.prompt('scout', 'too soon');
  await card.getByRole('button', { name: 'Allow', exact: true }).click();
  await expect(fact(inspector, 'Last turn')).toHaveText('Finished, reported by a hook');
  const story = [
    'Turn finished',
    'Allowed from the window',
    'Prompt from the gateway refused',
    'Asked for permission',
    'The agent took the prompt',
    'Prompt from the gateway sent',
    'Started practice',
  ];
  await expect(timeline(inspector)).toContainText(story);
  expect(await cols()).toBe(before);

  await desktop.startPractice('other');
  await desktop.press('inspect');
  await expect(inspector).toBeHidden();
  await desktop.runCommand('Inspect this pane');
  await expect(timeline(inspector)).toContainText(story);
  await expect(timeline(inspector).filter({ hasText: 'Started practice' })).toHaveCount(1);
  await desktop.page.keyboard.press('Escape');
  await expect(inspector).toBeHidden();
  await expect(keyboard).toBeFocused();
});

test('a saved screen is read by `interlock explain`, and a failure to save says why', async ({ desktop }) => {
  const { inspector, card } = await desktop.startPractice('scout');
  await desktop.prompt('scout', 'test');
  await desktop.runCommand('Inspect this pane');
  await expect(card).toBeVisible();
  await expect(fact(inspector, 'Activity')).toHaveText('Blocked');
  const save = inspector.getByRole('button', { name: 'Save this screen' });

  await chooseFile(desktop, join(desktop.folder, 'missing/screen.json'));
  await save.click();
  await expect(desktop.toast).toContainText('The screen was not saved: ENOENT');

  const file = join(desktop.folder, 'screen.json');
  await chooseFile(desktop, file);
  await save.click();
  await expect(desktop.toast).toContainText(`Saved ${file}`);
  const read = execFileSync(resolve(import.meta.dirname, '../bin/interlock'), ['explain', file], { encoding: 'utf8' });
  const rule = await fact(inspector, 'Screen rule').textContent();
  expect(JSON.parse(read)).toMatchObject({ file, activity: 'blocked', rule });
});

test('a whole turn with no hook heard shows on the pane, with its cause', async ({ desktop }) => {
  const { pane, agent } = await openStandIn(desktop, { hooks: false });
  await desktop.prompt('stand-in', 'Look around.');
  await expect(pane.status).toHaveText('Working');
  await agent.finish();
  await expect(desktop.page.getByText('No hooks', { exact: true })).toHaveAttribute(
    'title',
    /whole turn passed with no hook/,
  );
  await desktop.runCommand('Inspect this pane');
  await expect(fact(pane.inspector, 'Hook channel')).toHaveText('StaleA whole turn passed with no hook heard.');
});

test('a prompt admitted as ready that shows up as pending input is flagged', async ({ desktop }) => {
  const { pane, agent } = await openStandIn(desktop, { hooks: false });
  await desktop.runCommand('Inspect this pane');
  await expect(policy(pane.inspector, 'ready_only')).toContainText('Would send');
  await expect(pane.inspector.getByRole('alert')).toBeHidden();
  agent.onEnter = async () => agent.draw({ composer: '', working: true, queue: [agent.composer] });
  await desktop.prompt('stand-in', 'Look around.');
  await expect(pane.inspector.getByRole('alert')).toContainText('Admitted as ready, but the agent queued it.');
  await expect(fact(pane.inspector, 'Pending input')).toHaveText('A prompt is queued');
  await expect(policy(pane.inspector, 'always')).toContainText('Would queue in the agent');
});

test('a version outside the tested range is marked in the header, and explained', async ({ desktop }) => {
  const program = join(desktop.folder, 'claude');
  writeFileSync(program, '#!/bin/sh\necho "99.0.0 (Claude Code)"\n[ "$1" = --version ] || exec cat\n', { mode: 0o755 });
  await desktop.call('POST', '/agents', { name: 'future', command: [program] });
  await expect(desktop.page.getByRole('img', { name: 'Untested version' })).toBeVisible();
  await desktop.runCommand('Inspect this pane');
  await expect(fact(desktop.pane('future').inspector, 'Version')).toContainText('99.0.0 is outside the tested range');
});
