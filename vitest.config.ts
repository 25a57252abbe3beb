import { defineConfig } from 'vitest/config';

/** Tests wait on conditions and assert no speed, so the limit only has to catch a hang on a loaded machine. */
const HANG_MS = 30_000;

export default defineConfig({
  test: {
    include: ['src/**/*.test.ts', 'test/**/*.test.ts'],
    exclude: ['test/agents/**', 'test/installs/**'],
    testTimeout: HANG_MS,
    hookTimeout: HANG_MS,
  },
});
