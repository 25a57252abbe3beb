/** The prompt being written. Only its delivery to every recipient clears it. */
import { create } from 'zustand';
import { isDelivered, type PromptDraft, type Receipt, type SendMode } from '../../shared/palette.ts';
import { request, tell } from '../app/bridge.ts';
import { announce, complain } from '../app/toast.tsx';
import { recall, useMemory } from './memory.ts';
import { closePalette, usePage } from './pages.ts';

/** Each save waits for the disk, so it is not done for every key. */
const SAVE_AFTER_MS = 300;

export const useSending = create(() => false);

let saving: number | undefined;

export function changeDraft(change: Partial<PromptDraft>): void {
  if (useSending.getState()) return;
  const draft = { ...useMemory.getState().draft, ...change };
  useMemory.setState({ draft: change.text === '' ? { ...draft, receipts: [] } : draft });
  saving ??= window.setTimeout(saveDraft, SAVE_AFTER_MS);
}

export function saveDraft(): void {
  if (saving === undefined) return;
  clearTimeout(saving);
  saving = undefined;
  tell('palette.keep', useMemory.getState().draft);
}

/** A fresh draft is for this agent. One that was addressed by hand, or sent in part, keeps its recipients. */
export function addressDraft(agent: string): void {
  const { text, recipients, receipts } = useMemory.getState().draft;
  if (text === '' || (recipients.length <= 1 && receipts.length === 0)) changeDraft({ recipients: [agent] });
}

export async function sendDraft(recipients: string[], mode: SendMode): Promise<void> {
  const draft = { ...useMemory.getState().draft, recipients };
  if (useSending.getState() || draft.text.trim() === '' || recipients.length === 0) return;
  saveDraft();
  useSending.setState(true, true);
  try {
    const { receipts } = await request('palette.send', { draft, mode });
    await recall();
    report(receipts);
  } catch (error) {
    complain(error);
  } finally {
    useSending.setState(false, true);
  }
}

function report(receipts: Receipt[]): void {
  const editing = usePage.getState()?.name === 'prompt';
  const summary = receipts.map(({ message }) => message).join(' ');
  if (receipts.every(isDelivered)) {
    if (editing) closePalette();
    announce(summary);
  } else if (!editing) {
    complain(`${summary} Your text is kept in the palette.`);
  }
}
