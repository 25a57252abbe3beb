import { defineConfig } from 'vitest/config';
import agents from './vitest.agents.config.ts';

export default defineConfig({
  test: {
    ...agents.test,
    include: ['test/installs/*.test.ts', 'test/interlock.test.ts'],
    maxWorkers: 2,
    maxConcurrency: 2,
  },
});
