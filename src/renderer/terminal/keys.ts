/** The few keys that a terminal does not pass on to its program as they are. */
import type { Terminal } from '@xterm/xterm';
import { platform } from '../app/bridge.ts';
import { macMoveOf } from './mac-keys.ts';

/** Call once the terminal is open. The listeners go with its elements. */
export function filterKeys(xterm: Terminal, newline: () => void): void {
  // An Enter still held down from the palette or a card would repeat into the agent, and could answer its dialog.
  let pressedHere = false;
  xterm.textarea?.addEventListener('blur', () => {
    pressedHere = false;
  });

  xterm.attachCustomKeyEventHandler((event) => {
    if (event.type !== 'keydown') return true;
    pressedHere ||= !event.repeat;
    const move = platform === 'darwin' ? macMoveOf(event) : undefined;
    if (pressedHere && !move && !isShiftEnter(event)) return true;
    event.preventDefault();
    if (pressedHere && move) xterm.input(move);
    else if (pressedHere) {
      xterm.scrollToBottom();
      newline();
    }
    return false;
  });
}

function isShiftEnter({ key, shiftKey, ctrlKey, altKey, metaKey, isComposing }: KeyboardEvent): boolean {
  return key === 'Enter' && shiftKey && !ctrlKey && !altKey && !metaKey && !isComposing;
}
