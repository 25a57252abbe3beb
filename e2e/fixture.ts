/** Gives each test an app of its own, with a scratch home, and fails the test if the page reports an error. */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test as base, expect } from '@playwright/test';
import { Desktop } from './desktop.ts';
import { enterOwnDisplay } from './display.ts';
import { type Dunst, startDunst } from './dunst.ts';

export const test = base.extend<{ desktop: Desktop }, { dunst: Dunst | undefined }>({
  dunst: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's dependencies from this pattern
    async ({}, use) => {
      if (process.platform !== 'linux') return use(undefined);
      const endDisplay = await enterOwnDisplay();
      const dunst = await startDunst();
      await use(dunst);
      await dunst.stop();
      await endDisplay();
    },
    // Also for a test that starts the app by itself, which must not reach the user's desktop.
    { scope: 'worker', auto: true },
  ],
  desktop: async ({ dunst }, use) => {
    const home = mkdtempSync(join(tmpdir(), 'interlock-'));
    const desktop = await Desktop.launch(home);
    const errors: Error[] = [];
    desktop.page.on('pageerror', (error) => errors.push(error));
    await use(desktop);
    if (test.info().errors.length > 0 && !desktop.page.isClosed()) {
      await desktop.page.screenshot({ path: test.info().outputPath('window.png') });
    }
    await desktop.app.close();
    dunst?.dismissAll();
    rmSync(home, { recursive: true, force: true });
    expect(errors).toEqual([]);
  },
});

export { expect };
