import { defineConfig } from '@playwright/test';

export default defineConfig({
  testDir: 'e2e',
  // `npm run pictures` drives the same app to redraw the pictures in the docs.
  testMatch: process.env.PICTURES ? ['pictures.ts', 'guide.spec.ts'] : '*.spec.ts',
  // On Linux each worker has its own display. Elsewhere all would share one keyboard focus and one clipboard.
  workers: process.platform === 'linux' ? 3 : 1,
  fullyParallel: true,
  // Nothing asserts speed, so the limits only have to catch a hang on a loaded machine.
  timeout: 120_000,
  expect: { timeout: 20_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
});
