/** Everything the user can do by name. The palette, the keys, the menus and the settings file all read this table. */

export interface CommandSpec {
  readonly title: string;
  /** The default keys, of which the first is the one that is shown. */
  readonly mac: readonly string[];
  readonly linux: readonly string[];
  /** Holding its key down runs it again. */
  readonly repeats?: true;
  /** In a text field, its key keeps the meaning that it has there. */
  readonly yieldsToText?: true;
  /** Its key was free in an earlier release, so a user who has bound that key keeps it. */
  readonly yieldsToUser?: true;
}

function command(title: string, mac = '', linux = '', traits: Partial<CommandSpec> = {}): CommandSpec {
  return { title, mac: mac.match(/\S+/g) ?? [], linux: linux.match(/\S+/g) ?? [], ...traits };
}

const repeats = true;
const yieldsToText = true;
const yieldsToUser = true;

// The macOS keys are cmux's. On Linux, Ctrl+Shift+U is left to input methods, which type a code point with it.
export const COMMAND_SPECS = {
  palette: command('Commands', 'Cmd+Shift+P', 'Ctrl+Shift+P'),
  start: command('Start an agent', 'Cmd+Shift+N', 'Ctrl+Shift+N'),
  prompt: command('Send a prompt', 'Cmd+Shift+S', 'Ctrl+Shift+S'),
  review: command('Go to the next that needs you', 'Cmd+Shift+U', 'Ctrl+Shift+A'),
  inbox: command('Open the inbox', 'Cmd+Shift+I', 'Ctrl+Shift+M'),
  overview: command('Show the overview of all agents', 'Cmd+Shift+O', 'Ctrl+Shift+Y', { yieldsToUser }),
  inspect: command('Inspect this pane', 'Cmd+I', 'Ctrl+Shift+I'),
  new_task: command('New task'),
  tasks: command('Show the tasks'),
  changes: command('Review this pane’s changes', 'Cmd+Shift+E', 'Ctrl+Shift+X', { yieldsToUser }),
  worktrees: command('Show the worktrees'),
  resume: command('Resume the parked prompt'),
  discard: command('Discard the parked prompt'),
  queue: command('Show the queue', 'Cmd+Shift+L', 'Ctrl+Shift+L'),
  pause_queue: command('Pause the queue'),
  resume_queue: command('Resume the queue'),
  resume_at_reset: command('Go on when the usage limit resets'),
  cancel_timed_resume: command('Cancel going on at a set time'),
  interrupt: command('Interrupt this turn'),
  hold: command('Hold this agent at its next tool call', 'Cmd+Shift+H', 'Ctrl+Shift+H'),
  release: command('Release this agent', 'Cmd+Shift+G', 'Ctrl+Shift+G'),
  hold_all: command('Hold all agents', 'Ctrl+Cmd+H', 'Ctrl+Alt+Shift+H'),
  release_all: command('Release all agents', 'Ctrl+Cmd+G', 'Ctrl+Alt+Shift+G'),
  reminders: command('Show the reminders'),
  mail: command('Show the mail'),

  new_workspace: command('New workspace', 'Cmd+N', 'Ctrl+Shift+O'),
  rename_workspace: command('Rename this workspace', 'Cmd+Shift+R'),
  close_workspace: command('Close this workspace', 'Cmd+Shift+W'),
  next_workspace: command('Next workspace', 'Ctrl+Cmd+]', 'Ctrl+Shift+PageDown', { repeats }),
  previous_workspace: command('Previous workspace', 'Ctrl+Cmd+[', 'Ctrl+Shift+PageUp', { repeats }),
  workspace_1: command('Go to workspace 1', 'Cmd+1', 'Alt+1'),
  workspace_2: command('Go to workspace 2', 'Cmd+2', 'Alt+2'),
  workspace_3: command('Go to workspace 3', 'Cmd+3', 'Alt+3'),
  workspace_4: command('Go to workspace 4', 'Cmd+4', 'Alt+4'),
  workspace_5: command('Go to workspace 5', 'Cmd+5', 'Alt+5'),
  workspace_6: command('Go to workspace 6', 'Cmd+6', 'Alt+6'),
  workspace_7: command('Go to workspace 7', 'Cmd+7', 'Alt+7'),
  workspace_8: command('Go to workspace 8', 'Cmd+8', 'Alt+8'),
  workspace_9: command('Go to workspace 9', 'Cmd+9', 'Alt+9'),
  sidebar: command('Show or hide the sidebar', 'Cmd+B', 'Ctrl+Shift+B'),

  new_tab: command('New tab', 'Cmd+T', 'Ctrl+Shift+T'),
  next_tab: command('Next tab', 'Cmd+Shift+] Ctrl+Tab', 'Ctrl+PageDown Ctrl+Tab', { repeats }),
  previous_tab: command('Previous tab', 'Cmd+Shift+[ Ctrl+Shift+Tab', 'Ctrl+PageUp Ctrl+Shift+Tab', { repeats }),
  split_right: command('Split right', 'Cmd+D', 'Ctrl+Shift+D'),
  split_down: command('Split down', 'Cmd+Shift+D', 'Ctrl+Shift+E'),
  focus_left: command('Focus the pane to the left', 'Alt+Cmd+Left', 'Ctrl+Shift+Left', { yieldsToText }),
  focus_right: command('Focus the pane to the right', 'Alt+Cmd+Right', 'Ctrl+Shift+Right', { yieldsToText }),
  focus_up: command('Focus the pane above', 'Alt+Cmd+Up', 'Ctrl+Shift+Up', { yieldsToText }),
  focus_down: command('Focus the pane below', 'Alt+Cmd+Down', 'Ctrl+Shift+Down', { yieldsToText }),
  zoom: command('Zoom this pane', 'Cmd+Shift+Enter', 'Ctrl+Shift+Enter'),
  rename: command('Rename this pane', 'Cmd+R', 'Ctrl+Shift+R'),
  close: command('Close this pane', 'Cmd+W', 'Ctrl+Shift+W'),

  connect: command('Connect to a host'),

  reopen: command('Reopen the last closed pane', 'Cmd+Shift+T', 'Ctrl+Shift+Z', { yieldsToText, yieldsToUser }),
  closed_panes: command('Show the closed panes'),
  history: command('Search the history', 'Cmd+Y', 'Ctrl+Shift+J', { yieldsToUser }),
  clear_history: command('Clear the history'),

  find: command('Find', 'Cmd+F', 'Ctrl+Shift+F'),
  copy: command('Copy', 'Cmd+C', 'Ctrl+Shift+C', { yieldsToText }),
  paste: command('Paste', 'Cmd+V', 'Ctrl+Shift+V', { yieldsToText }),
  select_all: command('Select all', 'Cmd+A', '', { yieldsToText }),
  clear: command('Clear the scrollback', 'Cmd+K', 'Ctrl+Shift+K'),
  open_file: command('Open the last file:line in view', '', ''),
  font_bigger: command('Bigger text', 'Cmd+= Cmd+Shift+=', 'Ctrl+= Ctrl+Shift+=', { repeats }),
  font_smaller: command('Smaller text', 'Cmd+-', 'Ctrl+-', { repeats }),
  font_reset: command('Reset the text size', 'Cmd+0', 'Ctrl+0'),

  settings: command('Open settings', 'Cmd+,', 'Ctrl+,'),
  theme_light: command('Use the light theme'),
  theme_dark: command('Use the dark theme'),
  theme_system: command('Use the system’s theme'),
  menu: command('Show the menu', '', 'Ctrl+Shift+F10'),
  quit: command('Quit Interlock', 'Cmd+Q', 'Ctrl+Shift+Q'),
} satisfies Record<string, CommandSpec>;

export type CommandId = keyof typeof COMMAND_SPECS;
export const COMMAND_IDS = Object.keys(COMMAND_SPECS) as CommandId[];
