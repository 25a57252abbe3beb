/** Addresses, OSC 8 links and places in files. A plain click belongs to the selection and the program, and opens none. */

import { WebLinksAddon } from '@xterm/addon-web-links';
import type { ILink, Terminal } from '@xterm/xterm';
import { hostOf } from '../../shared/host-names.ts';
import { isLoopback, openableLink } from '../../shared/links.ts';
import { act } from '../app/act.ts';
import { platform, request } from '../app/bridge.ts';
import { complain } from '../app/toast.tsx';
import { type FileLink, fileLinksAt, openFile } from './file-links.ts';

const MAC = platform === 'darwin';
const GESTURE = MAC ? '⌘-click' : 'Ctrl+click';

export interface Link {
  /** Where it leads, which can differ from its text. */
  readonly target: string;
  /** What a click would do. */
  readonly hint: string;
  open(): void;
}

/** `from` is the pane or worktree that gave it. On another machine, `localhost` means that one. */
export function openLink(url: string, from: string): void {
  if (isLoopback(url)) openPort(url, from);
  else act('links.open', { url });
}

/** The address of a server in that pane, which is reached through a forward if the pane is on another machine. */
export function openPort(url: string, pane: string): void {
  const host = hostOf(pane);
  const reachable = host ? request('hosts.forward', { host, url }) : Promise.resolve({ url });
  reachable.then((here) => act('links.open', here), complain);
}

/** `pointed` hears of the link under the pointer. */
export function detectLinks(xterm: Terminal, agent: string, pointed: (link: Link | null) => void): void {
  const handlers = (linkOf: (text: string) => Link): Required<Pick<ILink, 'activate' | 'hover' | 'leave'>> => ({
    activate: (event, text) => {
      if (event.button === 0 && (MAC ? event.metaKey : event.ctrlKey)) linkOf(text).open();
    },
    hover: (_event, text) => pointed(linkOf(text)),
    leave: () => pointed(null),
  });
  const { activate, ...pointer } = handlers((url) => webLink(url, agent));
  xterm.options.linkHandler = { activate, ...pointer, allowNonHttpProtocols: true };
  xterm.loadAddon(new WebLinksAddon(activate, pointer));

  let latest = 0;
  xterm.registerLinkProvider({
    provideLinks: async (row, provide) => {
      const asked = ++latest;
      const found = await fileLinksAt(xterm, agent, row).catch(() => []);
      // xterm.js would take a late reply for the row that the pointer has moved on to.
      if (asked !== latest) return;
      provide(
        found.map(({ place, range }) => ({ range, text: place.path, ...handlers(() => fileLink(agent, place)) })),
      );
    },
  });
}

function webLink(url: string, agent: string): Link {
  const target = openableLink(url);
  return {
    target: target ?? url,
    hint: target ? `${GESTURE} to open` : 'This kind of link is not opened',
    open: () => openLink(url, agent),
  };
}

function fileLink(agent: string, place: FileLink['place']): Link {
  const { path, line, column } = place;
  return {
    target: `${path}:${line}${column > 1 ? `:${column}` : ''}`,
    hint: `${GESTURE} to open in your editor`,
    open: () => openFile(agent, place),
  };
}
