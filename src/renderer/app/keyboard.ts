/** Runs commands from their keys and from the native menus. */
import type { CommandId } from '../../shared/commands.ts';
import { COMMANDS, runCommand } from './commands.ts';
import { editOfPageText, inTextField } from './page-text.ts';
import { commandFor } from './shortcuts.ts';

/** Takes the commands' shortcuts before any terminal sees them. Returns the way to stop. */
export function bindShortcuts(): () => void {
  const take = (event: KeyboardEvent): void => {
    const id = commandFor(event);
    if (!id || (COMMANDS[id].yieldsToText && inTextField())) return;
    // This also keeps the key from the native menu, which would run the command again.
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat || COMMANDS[id].repeats) runFromKeyOrMenu(id);
  };
  window.addEventListener('keydown', take, true);
  return () => window.removeEventListener('keydown', take, true);
}

export function runFromKeyOrMenu(command: CommandId): void {
  const edit = editOfPageText(command);
  if (edit) edit();
  else runCommand(command);
}
