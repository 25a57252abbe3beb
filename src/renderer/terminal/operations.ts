/** What a key, the palette and the context menu can each do to a terminal. */
import { request, tell } from '../app/bridge.ts';
import { complain } from '../app/toast.tsx';
import { copy, pasteClipboard } from './clipboard.ts';
import { openLastFileInView } from './file-links.ts';
import type { TerminalView } from './terminal-view.ts';

export const OPERATIONS = {
  copy: ({ xterm }) => copy(xterm.getSelection()),
  paste: ({ xterm }) => pasteClipboard(xterm),
  select_all: ({ xterm }) => xterm.selectAll(),
  find: ({ xterm, overlays }) => overlays.setState({ find: { text: xterm.getSelection().split('\n')[0] ?? '' } }),
  open_file: ({ xterm, agent }) => void openLastFileInView(xterm, agent).catch(complain),
  clear: ({ xterm, agent }) => {
    xterm.scrollToBottom();
    tell('terminal.clear', { agent });
  },
} satisfies Record<string, (view: TerminalView) => void>;

export async function offerMenu(view: TerminalView): Promise<void> {
  const { link } = view.overlays.getState();
  const choice = await request('terminal.menu', { link: link !== null, selection: view.xterm.hasSelection() });
  if (choice === 'open_link') link?.open();
  else if (choice === 'copy_link') copy(link?.target ?? '');
  else if (choice) OPERATIONS[choice](view);
}
