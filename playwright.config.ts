import { defineConfig } from '@playwright/test';

export default defineConfig({
  testDir: 'e2e',
  // `npm run pictures` drives the same app to redraw the pictures in the docs.
  testMatch: process.env.PICTURES ? 'pictures.ts' : '*.spec.ts',
  // The tests share one display, one keyboard focus and one notification daemon.
  workers: 1,
  // Nothing asserts speed, so the limits only have to catch a hang on a loaded machine.
  timeout: 120_000,
  expect: { timeout: 20_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
});
