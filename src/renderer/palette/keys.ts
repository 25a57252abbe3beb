/** Keys that mean the same on every page of the palette. */
import type { KeyboardEvent } from 'react';

/** What a key event carries when an input method has taken the key. */
const IME_KEY_CODE = 229;

export function isSendKey({ key, ctrlKey, metaKey, shiftKey, altKey }: KeyboardEvent): boolean {
  return key === 'Enter' && (ctrlKey || metaKey) && !shiftKey && !altKey;
}

/** Keeps from the pages an input method's keys, and an Enter that is still held down from the page before. */
export function screenKey(event: KeyboardEvent): void {
  const composing = event.nativeEvent.isComposing || event.keyCode === IME_KEY_CODE;
  const addsLines = event.target instanceof HTMLTextAreaElement && !isSendKey(event);
  if (!composing && !(event.key === 'Enter' && event.repeat && !addsLines)) return;
  event.stopPropagation();
  // Left alone, these would submit a form or close the dialog.
  if (event.key === 'Enter' || event.key === 'Escape') event.preventDefault();
}
