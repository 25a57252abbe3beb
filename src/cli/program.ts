/** Every command and option of `interlock`, ready to parse. Each subcommand loads what is heavy only when it runs. */

import { Command } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { agentCommands } from './agents.ts';
import { attachCommand } from './attach.ts';
import { coreCommands } from './core.ts';
import { decisionsCommand } from './decisions.ts';
import { doctorCommand } from './doctor.ts';
import { editCommand } from './edit.ts';
import { eventsCommand } from './events.ts';
import { explainCommand } from './explain.ts';
import { EXITS } from './failure.ts';
import { historyCommands } from './history.ts';
import { holdCommands } from './hold.ts';
import { installCommand } from './install.ts';
import { mailCommand } from './mail.ts';
import { mcpCommand } from './mcp/command.ts';
import { openCommand } from './open.ts';
import { withCommonOptions } from './options.ts';
import { overviewCommand } from './overview.ts';
import { queueCommand } from './queue.ts';
import { recipeCommand } from './recipe.ts';
import { reminderCommand } from './reminder.ts';
import { reviewCommand } from './review.ts';
import { savedPromptsCommand } from './saved-prompts.ts';
import { sendCommands } from './send.ts';
import { serveCommand } from './serve.ts';
import { startCommand } from './start.ts';
import { taskCommand } from './task.ts';
import { usageCommand } from './usage.ts';
import { worktreeCommand } from './worktree.ts';

const AFTERWORD = `
With no arguments, interlock opens the app. Each command has its own --help.

Examples:
  interlock start practice --name demo
  interlock send demo "What does this do?" --queue --wait

Exit codes:
${Object.values(EXITS)
  .map(({ status, meaning }) => `  ${status}  ${meaning}`)
  .join('\n')}`;

export function createProgram(): Command {
  const groups = {
    'Running Interlock:': [openCommand(), serveCommand(), ...coreCommands(), mcpCommand()],
    'Agents:': [startCommand(), ...agentCommands(), usageCommand(), ...holdCommands(), editCommand()],
    'Prompts and answers:': [overviewCommand(), ...sendCommands(), decisionsCommand(), savedPromptsCommand()],
    'Work for later:': [queueCommand(), reminderCommand(), taskCommand(), mailCommand(), recipeCommand()],
    'From changes to a merge:': [reviewCommand(), worktreeCommand()],
    'Other machines:': [installCommand(), attachCommand()],
    'Going back:': historyCommands(),
    'Finding faults:': [eventsCommand(), doctorCommand(), explainCommand()],
  };
  const program = withCommonOptions(
    new Command('interlock').description(manifest.description).version(manifest.version),
  )
    .enablePositionalOptions()
    .addHelpText('after', AFTERWORD)
    // The common options may also come before the name of a command or subcommand.
    .hook('preAction', (_root, command) => {
      for (const [name, value] of Object.entries(command.optsWithGlobals())) command.setOptionValue(name, value);
      refuseMisplacedHost(command);
    });
  for (const [heading, commands] of Object.entries(groups)) {
    for (const command of commands) program.addCommand(command.helpGroup(heading));
  }
  throwUsageErrors(program);
  return program;
}

/** A command that passed over `--host` would act on the wrong machine. */
function refuseMisplacedHost(command: Command): void {
  const { host, dataDir } = command.opts();
  if (host === undefined) return;
  if (!command.options.some(({ long }) => long === '--host'))
    command.error(`${command.name()} runs only on this machine.`);
  if (dataDir !== undefined) command.error('--host uses the usual data folder there, so it cannot go with --data-dir.');
}

function throwUsageErrors(command: Command): void {
  command.exitOverride().configureOutput({ outputError: () => {} });
  command.commands.forEach(throwUsageErrors);
}
