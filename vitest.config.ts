import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

/** Tests wait on conditions and assert no speed, so the limit only has to catch a hang on a loaded machine. */
const HANG_MS = 60_000;

export default defineConfig({
  test: {
    include: ['src/**/*.test.ts', 'test/**/*.test.ts'],
    exclude: ['test/agents/**', 'test/installs/**'],
    // Most tests wait on a terminal, so even two cores keep four files going.
    maxWorkers: Math.max(4, availableParallelism() - 1),
    testTimeout: HANG_MS,
    hookTimeout: HANG_MS,
  },
});
