/** What `npm run try-release` runs on one release: the ordinary day, and beside it the race against a command's dialog. */
import { writeFileSync } from 'node:fs';
import { defineConfig } from 'vitest/config';
import { JsonReporter } from 'vitest/node';
import agents from './vitest.agents.config.ts';

/** The script words the report, so Vitest prints nothing. */
class QuietReporter extends JsonReporter {
  override async writeReport(report: string): Promise<void> {
    writeFileSync(process.env.RESULTS ?? '', report);
  }
}

export default defineConfig({
  test: {
    ...agents.test,
    include: ['test/releases/day.ts', 'test/agents/race.test.ts'],
    testNamePattern: /an ordinary day|never has a command answered/,
    // The script has better words for an agent that the rig does not know.
    passWithNoTests: true,
    reporters: [new QuietReporter({})],
    silent: true,
  },
});
