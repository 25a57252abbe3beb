/** The few keys that a terminal does not pass on to its program. */
import type { Terminal } from '@xterm/xterm';
import { commandFor } from '../app/shortcuts.ts';

/** Call once the terminal is open. The listeners go with its elements. */
export function filterKeys(xterm: Terminal): void {
  // An Enter still held down from the palette or a card would repeat into the agent, and could answer its dialog.
  let pressedHere = false;
  xterm.textarea?.addEventListener('blur', () => {
    pressedHere = false;
  });

  xterm.attachCustomKeyEventHandler((event) => {
    if (event.type !== 'keydown') return true;
    pressedHere ||= !event.repeat;
    const copies = commandFor(event) === 'copy';
    if (pressedHere && !copies) return true;
    event.preventDefault();
    // Unlike navigator.clipboard, this needs no permission.
    if (copies) document.execCommand('copy');
    return false;
  });
}
