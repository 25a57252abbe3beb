/** Writing the file of an agent that is not built in, with the inspector beside it. */
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './fixture.ts';

const PARROT = join(import.meta.dirname, '../test/support/parrot');
const DECLARATION = `${readFileSync(`${PARROT}.yaml`, 'utf8')}command: ['${PARROT}']\n`;

test('the inspector shows what the patterns find, and a mistake by its line', async ({ desktop }) => {
  const file = join(desktop.dataDir, 'agents/parrot.yaml');
  mkdirSync(join(desktop.dataDir, 'agents'));
  writeFileSync(file, DECLARATION);
  await desktop.press('start');
  await desktop.palette.getByRole('radio', { name: 'Parrot' }).check();
  await desktop.palette.getByRole('textbox', { name: 'First prompt' }).fill('run make');
  await desktop.page.keyboard.press('Enter');
  const pane = desktop.pane('parrot');
  await expect(pane.screen).toContainText('Thinking');
  writeFileSync(join(desktop.folder, 'ask'), '');
  await expect(pane.status).toHaveText('Needs you');
  await expect(pane.card).toContainText('Allow run make?');
  await expect(desktop.page.getByText('Watching its screen only')).toHaveAttribute('title', /only by its screen/);

  await desktop.press('inspect');
  const section = desktop.page.getByRole('region', { name: 'Its file' });
  await expect(section).toContainText('workingNo matchdialogAllow run make?');
  writeFileSync(file, DECLARATION.replace('working:', 'works:'));
  await expect(section.getByRole('alert').last()).toHaveText('Line 4: works: unknown key');
});
