/** The `interlock` command. Each subcommand loads what is heavy only when it runs. */
import { Command, CommanderError } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { agentCommands } from './agents.ts';
import { decisionsCommand } from './decisions.ts';
import { doctorCommand } from './doctor.ts';
import { eventsCommand } from './events.ts';
import { explainCommand } from './explain.ts';
import { EXITS, failureOf } from './failure.ts';
import { mailCommand } from './mail.ts';
import { mcpCommand } from './mcp/command.ts';
import { openCommand } from './open.ts';
import { withCommonOptions } from './options.ts';
import { plain } from './output.ts';
import { queueCommand } from './queue.ts';
import { recipeCommand } from './recipe.ts';
import { reminderCommand } from './reminder.ts';
import { sendCommands } from './send.ts';
import { serveCommand } from './serve.ts';
import { startCommand } from './start.ts';
import { taskCommand } from './task.ts';

const GROUPS = {
  'Running Interlock:': [openCommand(), serveCommand(), mcpCommand()],
  'Agents:': [startCommand(), ...agentCommands()],
  'Prompts and answers:': [...sendCommands(), decisionsCommand()],
  'Work for later:': [queueCommand(), reminderCommand(), taskCommand(), mailCommand(), recipeCommand()],
  'Finding faults:': [eventsCommand(), doctorCommand(), explainCommand()],
};

const AFTERWORD = `
With no arguments, interlock opens the app. Each command has its own --help.

Examples:
  interlock start practice --name demo
  interlock send demo "What does this do?" --queue --wait

Exit codes:
${Object.values(EXITS)
  .map(({ status, meaning }) => `  ${status}  ${meaning}`)
  .join('\n')}`;

const program = withCommonOptions(new Command('interlock').description(manifest.description).version(manifest.version))
  .enablePositionalOptions()
  .addHelpText('after', AFTERWORD)
  // The common options may also come before the name of a command or subcommand.
  .hook('preAction', (_root, command) => {
    for (const [name, value] of Object.entries(command.optsWithGlobals())) command.setOptionValue(name, value);
  });
for (const [heading, commands] of Object.entries(GROUPS)) {
  for (const command of commands) program.addCommand(command.helpGroup(heading));
}
throwUsageErrors(program);

// A reader such as `head` may close the pipe once it has seen enough.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

try {
  // Left to itself, commander takes Electron's Node for a packaged app, whose arguments start one earlier.
  await program.parseAsync(process.argv, { from: 'node' });
} catch (error) {
  process.exitCode = report(error);
}

function throwUsageErrors(command: Command): void {
  command.exitOverride().configureOutput({ outputError: () => {} });
  command.commands.forEach(throwUsageErrors);
}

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
