/** Plain addresses and OSC 8 links. A plain click belongs to the selection and the program, so it opens nothing. */
import { WebLinksAddon } from '@xterm/addon-web-links';
import type { Terminal } from '@xterm/xterm';
import { act } from '../app/act.ts';
import { platform } from '../app/bridge.ts';

const MAC = platform === 'darwin';

export const OPEN_GESTURE = MAC ? '⌘-click' : 'Ctrl+click';

export function openLink(url: string): void {
  act('links.open', { url });
}

/** `pointed` hears the target under the pointer, which for OSC 8 can differ from the text. */
export function detectLinks(xterm: Terminal, pointed: (url: string | null) => void): void {
  const activate = (event: MouseEvent, url: string): void => {
    if (event.button === 0 && (MAC ? event.metaKey : event.ctrlKey)) openLink(url);
  };
  const pointer = { hover: (_event: MouseEvent, url: string) => pointed(url), leave: () => pointed(null) };
  xterm.options.linkHandler = { activate, ...pointer, allowNonHttpProtocols: true };
  xterm.loadAddon(new WebLinksAddon(activate, pointer));
}
