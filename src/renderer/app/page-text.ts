/** Copy, paste and select all, for the page's own text. None of them may reach a terminal that lies behind it. */
import type { CommandId } from '../../shared/commands.ts';
import { copy } from '../terminal/clipboard.ts';
import { tell } from './bridge.ts';

/** A terminal takes its keys through a text area too. */
const TERMINAL = '.xterm-helper-textarea';

const EDITS: Partial<Record<CommandId, () => void>> = {
  copy: () => copy(String(getSelection())),
  paste: () => tell('clipboard.paste', {}),
  select_all: () => document.execCommand('selectAll'),
};

export function inTextField(): boolean {
  return document.activeElement?.matches(`input, textarea:not(${TERMINAL})`) ?? false;
}

/** What the command does instead, while the keyboard or the selection is in a field, a dialog, a card or a panel. */
export function editOfPageText(command: CommandId): (() => void) | undefined {
  const holder = document.activeElement;
  if (holder?.matches(TERMINAL)) return undefined;
  return holder?.closest('input, dialog, .overlays') || String(getSelection()) ? EDITS[command] : undefined;
}
