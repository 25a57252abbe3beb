/** The native menus, built from the table of commands with the keys in force. */
import { Menu, type MenuItemConstructorOptions } from 'electron';
import { z } from 'zod';
import { spell } from '../../shared/chords.ts';
import { COMMAND_IDS, COMMAND_SPECS, type CommandId } from '../../shared/commands.ts';
import { Keymap } from '../../shared/keymap.ts';
import type { Settings } from '../../shared/settings.ts';

type Entry = CommandId | MenuItemConstructorOptions;

const MAC = process.platform === 'darwin';
const LINE: Entry = { type: 'separator' };

/** macOS edits text fields through these, and xterm.js answers the events that they raise. */
const MAC_ROLES: Partial<Record<CommandId, MenuItemConstructorOptions['role']>> = {
  copy: 'copy',
  paste: 'paste',
  quit: 'quit',
};

const APP: Entry[] = [
  { role: 'about' },
  LINE,
  'settings',
  LINE,
  { role: 'services' },
  LINE,
  { role: 'hide' },
  { role: 'hideOthers' },
  { role: 'unhide' },
  LINE,
  'quit',
];
const FILE: Entry[] = [
  'new_workspace',
  'new_tab',
  'start',
  'connect',
  LINE,
  'rename',
  'rename_workspace',
  LINE,
  'close',
];
const WAY_BACK: Entry[] = ['reopen', 'closed_panes', 'history', 'clear_history'];
const EDIT: Entry[] = ['copy', 'paste', 'select_all', LINE, 'find', 'open_file', 'clear'];

const MENUS: Record<string, Entry[]> = {
  ...(MAC ? { Interlock: APP } : {}),
  File: [...FILE, 'close_workspace', LINE, ...WAY_BACK, ...(MAC ? [] : ([LINE, 'settings', LINE, 'quit'] as const))],
  Edit: MAC ? [{ role: 'undo' }, { role: 'redo' }, LINE, { role: 'cut' }, ...EDIT] : EDIT,
  View: [
    'palette',
    'sidebar',
    LINE,
    'split_right',
    'split_down',
    'zoom',
    LINE,
    ...family(/^font_/),
    LINE,
    ...family(/^theme_/),
  ],
  Agent: [
    'prompt',
    'review',
    'inbox',
    'overview',
    'inspect',
    LINE,
    'resume',
    'discard',
    LINE,
    'queue',
    'reminders',
    'mail',
    'interrupt',
    LINE,
    'hold',
    'release',
    'hold_all',
    'release_all',
    LINE,
    'new_task',
    'tasks',
  ],
  Go: [...family(/^(next|previous)_/), LINE, ...family(/^focus_/), LINE, ...family(/^workspace_/)],
};

/**
 * The page takes every shortcut first, and a key that it took never reaches a menu. So on macOS a menu's key works
 * only with the window closed, and on Linux it is only shown.
 */
export function buildMenu({ keys }: Settings, run: (command: CommandId) => void): Menu {
  const keymap = new Keymap(keys, process.platform);
  const item = (entry: Entry): MenuItemConstructorOptions => {
    if (typeof entry !== 'string') return entry;
    const [chord] = keymap.chordsOf(entry);
    const role = MAC ? MAC_ROLES[entry] : undefined;
    return {
      id: entry,
      label: COMMAND_SPECS[entry].title,
      accelerator: chord && spell(chord, process.platform),
      registerAccelerator: false,
      ...(role ? { role } : { click: () => run(entry) }),
    };
  };
  const menus = Object.entries(MENUS).map(([label, entries]) => ({ label, submenu: entries.map(item) }));
  return Menu.buildFromTemplate(MAC ? [...menus, { role: 'windowMenu' }] : menus);
}

function family(pattern: RegExp): CommandId[] {
  return COMMAND_IDS.filter((id) => pattern.test(id));
}

export const TerminalMenuChoice = z.enum(['open_link', 'copy_link', 'copy', 'paste', 'select_all', 'find', 'clear']);
type TerminalMenuChoice = z.infer<typeof TerminalMenuChoice>;

const SEPARATOR: MenuItemConstructorOptions = { type: 'separator' };
const LINK_TITLES = { open_link: { title: 'Open the link' }, copy_link: { title: 'Copy the link' } };

/** Pops up a terminal's context menu at the pointer. Gives null when it is dismissed. */
export function chooseFromTerminalMenu(link: boolean, selection: boolean): Promise<TerminalMenuChoice | null> {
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
