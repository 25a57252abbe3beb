/** Puts the text in place of the selection, or of all from `start` to it. Only `execCommand` lets the user undo that. */
export function insert(area: HTMLTextAreaElement, text: string, start = area.selectionStart): void {
  area.focus();
  area.setSelectionRange(start, area.selectionEnd);
  document.execCommand('insertText', false, text);
}

/** The same, set off from any word before it. */
export function insertWord(area: HTMLTextAreaElement, text: string): void {
  const touches = /\S/.test(area.value.charAt(area.selectionStart - 1));
  insert(area, touches ? ` ${text}` : text);
}
