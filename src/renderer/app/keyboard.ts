/** Runs commands from their keys and from the native menus. */
import { listen } from './bridge.ts';
import { COMMANDS, runCommand } from './commands.ts';
import { commandFor } from './shortcuts.ts';

/** Takes the commands' shortcuts before any terminal sees them, and follows the menus. Returns the way to stop. */
export function bindShortcuts(): () => void {
  const take = (event: KeyboardEvent): void => {
    const id = commandFor(event);
    if (!id || (COMMANDS[id].yieldsToText && inTextField())) return;
    // This also keeps the key from the native menu, which would run the command again.
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat || COMMANDS[id].repeats) runCommand(id);
  };
  window.addEventListener('keydown', take, true);
  const stopMenus = listen('commands.run', ({ command }) => {
    if (command === 'select_all' && inTextField()) document.execCommand('selectAll');
    else runCommand(command);
  });
  return () => {
    window.removeEventListener('keydown', take, true);
    stopMenus();
  };
}

/** A terminal takes its keys through a text area too. */
function inTextField(): boolean {
  return document.activeElement?.matches('input, textarea:not(.xterm-helper-textarea)') ?? false;
}
