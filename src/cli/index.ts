/** The `interlock` command. Each subcommand is a file of its own, which loads what is heavy only when it runs. */
import { Command } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { Refusal } from '../shared/refusal.ts';
import { explainCommand } from './explain.ts';
import { openCommand } from './open.ts';
import { serveCommand } from './serve.ts';

const program = new Command('interlock').description(manifest.description).version(manifest.version);
for (const command of [openCommand(), serveCommand(), explainCommand()]) program.addCommand(command);

// A reader such as `head` may close the pipe once it has seen enough.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

try {
  // Left to itself, commander takes Electron's Node for a packaged app, whose arguments start one earlier.
  await program.parseAsync(process.argv, { from: 'node' });
} catch (error) {
  // The system's own refusals, such as a folder that cannot be written, name their cause too.
  if (!(error instanceof Refusal || (error instanceof Error && 'syscall' in error))) throw error;
  program.error(`interlock: ${error.message}`);
}
