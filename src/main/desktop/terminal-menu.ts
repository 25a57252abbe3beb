import { Menu, type MenuItemConstructorOptions } from 'electron';
import { COMMAND_SPECS } from '../../shared/commands.ts';
import type { CheckedRequest, TerminalMenuChoice } from '../../shared/ipc.ts';

const LINK_TITLES = { open_link: { title: 'Open the link' }, copy_link: { title: 'Copy the link' } };
const SEPARATOR: MenuItemConstructorOptions = { type: 'separator' };

/** Pops up a terminal's context menu at the pointer. Gives null when it is dismissed. */
export function chooseFromMenu({
  link,
  selection,
}: CheckedRequest<'terminal.menu'>): Promise<TerminalMenuChoice | null> {
  return new Promise((chosen) => {
    const item = (choice: TerminalMenuChoice, enabled = true): MenuItemConstructorOptions => ({
      label: { ...COMMAND_SPECS, ...LINK_TITLES }[choice].title,
      enabled,
      click: () => chosen(choice),
    });
    Menu.buildFromTemplate([
      ...(link ? [item('open_link'), item('copy_link'), SEPARATOR] : []),
      item('copy', selection),
      item('paste'),
      item('select_all'),
      SEPARATOR,
      item('find'),
      item('clear'),
    ]).popup({ callback: () => chosen(null) });
  });
}
