/** Copying from a terminal, and pasting or dropping into it. */
import type { Terminal } from '@xterm/xterm';
import { quotePath } from '../../shared/shell-words.ts';
import { request, tell } from '../app/bridge.ts';
import { useSettings } from '../app/settings.ts';
import { withoutControls } from './pasted-text.ts';

const OSC_CLIPBOARD = 52;

export function copy(text: string): void {
  if (text) tell('clipboard.write', { text });
}

export async function pasteClipboard(xterm: Terminal): Promise<void> {
  paste(xterm, await request('clipboard.read', {}));
}

/** The listeners go with the element and the terminal. */
export function connectClipboard(xterm: Terminal, element: HTMLElement): void {
  const takePaste = (event: ClipboardEvent): void => {
    event.preventDefault();
    event.stopPropagation();
    paste(xterm, textOf(event.clipboardData));
  };
  element.addEventListener('paste', takePaste, { capture: true });

  // Other drags are left alone, since tabs are dropped on panes too.
  const hasFiles = (event: DragEvent): boolean => event.dataTransfer?.types.includes('Files') ?? false;
  element.addEventListener('dragover', (event) => hasFiles(event) && event.preventDefault());
  element.addEventListener('drop', (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    paste(xterm, textOf(event.dataTransfer));
    xterm.focus();
  });

  xterm.onSelectionChange(() => {
    const byUser = element.contains(document.activeElement);
    if (byUser && useSettings.getState().terminal.copy_on_select) copy(xterm.getSelection());
  });

  // A program in view may set the clipboard. Its request to read it, `?`, is not base64 and gets no answer.
  xterm.parser.registerOscHandler(OSC_CLIPBOARD, (payload) => {
    if (element.isConnected) copy(fromBase64(payload.slice(payload.indexOf(';') + 1)));
    return true;
  });
}

function paste(xterm: Terminal, text: string): void {
  if (text) xterm.paste(withoutControls(text));
}

function textOf(transfer: DataTransfer | null): string {
  const paths = [...(transfer?.files ?? [])].map((file) => window.interlock.pathOf(file)).filter(Boolean);
  return paths.map((path) => `${quotePath(path)} `).join('') || (transfer?.getData('text/plain') ?? '');
}

function fromBase64(encoded: string): string {
  try {
    return new TextDecoder().decode(Uint8Array.fromBase64(encoded));
  } catch {
    return '';
  }
}
