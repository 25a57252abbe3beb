/** The `interlock` command: runs the program, and turns a failure into its message and exit code. */

import { CommanderError } from 'commander';
import { disconnect } from './connect.ts';
import { EXITS, failureOf } from './failure.ts';
import { plain } from './output.ts';
import { createProgram } from './program.ts';

// A reader such as `head` may close the pipe once it has seen enough.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

try {
  // Left to itself, commander takes Electron's Node for a packaged app, whose arguments start one earlier.
  await createProgram().parseAsync(process.argv, { from: 'node' });
} catch (error) {
  process.exitCode = report(error);
}
await disconnect();

/** Gives the exit code. */
function report(error: unknown): number {
  // Commander throws even when it has only printed the help or the version.
  if (error instanceof CommanderError && error.exitCode === 0) return 0;
  if (error instanceof CommanderError && error.code === 'commander.help') return EXITS.usage.status;
  const { kind, code, message, details } = failureOf(error);
  // The parser may have stopped before it came to the option.
  const json = process.argv.find((argument) => argument === '--json' || argument === '--') === '--json';
  if (json) console.log(JSON.stringify({ error: { code, message, details } }));
  else console.error(plain(`interlock: ${message}`));
  return EXITS[kind].status;
}
