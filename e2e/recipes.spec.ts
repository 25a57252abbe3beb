import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './fixture.ts';

const SURVEY = `title: Survey the client
description: Everybody looks, and one sums up.
inputs:
  topic: { type: text, label: Topic }
  team: { type: agents, label: Team, default: all }
  editor: { type: agent, label: Editor }
steps:
  - id: look
    to: team
    prompt: Look into {{ inputs.topic }}
  - id: summary
    to: editor
    prompt: |
      Test these claims.
      {{ steps.look.reply }}
`;

test('a project’s recipe is previewed, approved, answered on the way, and shows its replies side by side', async ({
  desktop,
}) => {
  const { page, palette } = desktop;
  const folder = join(desktop.folder, '.interlock/recipes');
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'survey.yaml'), SURVEY);
  writeFileSync(join(folder, 'wrong.yaml'), `${SURVEY}colour: red\n`);
  await desktop.startPractice('scout');
  await desktop.startPractice('critic');

  await desktop.runCommand('wrong.yaml cannot be run');
  await expect(palette).toContainText('wrong.yaml, line 16colour: unknown key');
  await page.keyboard.press('Escape');
  await desktop.runCommand('Survey the client');
  await palette.getByLabel('Topic').fill('<b>retries</b>');
  await palette.getByRole('radio', { name: 'critic' }).check();
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(palette.getByRole('region', { name: 'What it will do' })).toContainText('Look into <b>retries</b>');
  expect((await desktop.call('GET', '/runs')).body.runs).toEqual([]);
  await palette.getByRole('button', { name: 'Approve and run' }).click();

  const replies = palette.getByRole('region', { name: 'Step look' }).getByRole('article');
  await expect(replies).toContainText(['Exponential backoff', 'Exponential backoff']);
  const [left, right] = [await replies.first().boundingBox(), await replies.last().boundingBox()];
  expect(left?.y).toBe(right?.y);
  const row = page.getByRole('list', { name: 'Runs' }).getByRole('button');
  await expect(row).toContainText('Needs you');
  await palette
    .getByRole('region', { name: 'Request from critic' })
    .getByRole('button', { name: 'Allow', exact: true })
    .click();
  await expect(row).toContainText('2 of 2 stepsDone');

  await palette.getByRole('button', { name: 'Close' }).click();
  await row.click();
  await expect(palette.getByRole('region', { name: 'Step summary' })).toContainText('All 42 tests pass');
});
