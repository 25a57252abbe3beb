import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import axe from 'axe-core';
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
  await expect(pane.card.getByRole('button', { name: 'Allow' })).toBeEnabled();
  await desktop.runCommand('Inspect this pane');
  writeFileSync(join(desktop.dataDir, 'settings.jsonc'), '{"theme": 1}');
  await expect(page.getByRole('region', { name: 'Mistakes in the settings' })).toBeVisible();
  await audit(desktop, 'a pane with a card and the inspector');

  await page.keyboard.press('ControlOrMeta+Shift+P');
  await expect(desktop.palette).toBeVisible();
  await audit(desktop, 'the palette');
  await page.keyboard.press('Escape');

  for (const command of ['Start an agent', 'Send a prompt', 'Open the inbox']) {
    await desktop.runCommand(command);
    await expect(page.getByRole('dialog')).toBeVisible();
    await audit(desktop, command);
    await page.keyboard.press('Escape');
    await expect(page.getByRole('dialog')).toBeHidden();
  }
});
