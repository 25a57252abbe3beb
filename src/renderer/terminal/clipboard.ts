/** Copying from a terminal, and pasting or dropping into it. */
import type { Terminal } from '@xterm/xterm';
import { quotePath } from '../../shared/shell-words.ts';
import { tell } from '../app/bridge.ts';
import { useSettings } from '../app/settings.ts';
import { announce, complain } from '../app/toast.tsx';
import { dragsFiles, filesOf, keep, pathOf } from '../editor/files.ts';
import { withoutControls } from './pasted-text.ts';

const OSC_CLIPBOARD = 52;

export function copy(text: string): void {
  if (text) tell('clipboard.write', { text });
}

export function pasteClipboard(xterm: Terminal): void {
  xterm.focus();
  tell('clipboard.paste', {});
}

/** The listeners go with the element and the terminal. */
export function connectClipboard(xterm: Terminal, element: HTMLElement, host: string): void {
  const takePaste = (event: ClipboardEvent): void => {
    event.preventDefault();
    event.stopPropagation();
    pasteTransfer(xterm, event.clipboardData, host).catch(complain);
  };
  element.addEventListener('paste', takePaste, { capture: true });

  element.addEventListener('dragover', (event) => dragsFiles(event) && event.preventDefault());
  element.addEventListener('drop', (event) => {
    if (!dragsFiles(event)) return;
    event.preventDefault();
    pasteTransfer(xterm, event.dataTransfer, host).catch(complain);
    xterm.focus();
  });

  xterm.onSelectionChange(() => {
    const byUser = element.contains(document.activeElement);
    if (byUser && useSettings.getState().terminal.copy_on_select) copy(xterm.getSelection());
  });

  // A program in view may set the clipboard, and one on another machine only while it has the keyboard. Its request to
  // read it, `?`, is not base64 and gets no answer.
  xterm.parser.registerOscHandler(OSC_CLIPBOARD, (payload) => {
    const mayCopy = host ? document.hasFocus() && element.contains(document.activeElement) : element.isConnected;
    if (mayCopy) copy(fromBase64(payload.slice(payload.indexOf(';') + 1)));
    return true;
  });
}

function paste(xterm: Terminal, text: string): void {
  if (text) xterm.paste(withoutControls(text));
}

/** Each file is a paste of its own, since some agents attach a picture only if its path is the whole paste. */
async function pasteTransfer(xterm: Terminal, transfer: DataTransfer | null, host: string): Promise<void> {
  const files = filesOf(transfer);
  if (files.length === 0) paste(xterm, transfer?.getData('text/plain') ?? '');
  if (host && files.length > 0) announce(`Sending ${files.map(({ name }) => name).join(', ')} to ${host}.`);
  for (const file of files) paste(xterm, `${quotePath((!host && pathOf(file)) || (await keep(file, host)).path)} `);
}

function fromBase64(encoded: string): string {
  try {
    return new TextDecoder().decode(Uint8Array.fromBase64(encoded));
  } catch {
    return '';
  }
}
