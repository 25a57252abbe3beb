import { defineConfig } from 'vitest/config';

/** A real agent takes seconds to start, and a race is many turns long. */
const HANG_MS = 180_000;

export default defineConfig({
  test: {
    include: [process.env.PICTURES ? 'test/agents/pictures.ts' : 'test/agents/**/*.test.ts'],
    // These tests mostly wait for an agent, so three files share two cores well.
    maxWorkers: 3,
    reporters: ['verbose'],
    testTimeout: HANG_MS,
    hookTimeout: HANG_MS,
    expect: { poll: { timeout: 30_000, interval: 25 } },
  },
});
