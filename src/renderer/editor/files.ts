/** Files that are pasted or dropped, in the editor or in a terminal. */

import { type Attachment, MAX_ATTACHMENT_BYTES, tooLargeToKeep } from '../../shared/attachments.ts';
import { HERE } from '../../shared/host-names.ts';
import { at } from '../app/bridge.ts';

/** Empty for what is only in memory, such as a screenshot on the clipboard. */
export function pathOf(file: File): string {
  return window.interlock.pathOf(file);
}

/** A spreadsheet or a word processor copies a picture of its text too, and it is the text that was meant. */
export function filesOf(transfer: DataTransfer | null): File[] {
  const files = [...(transfer?.files ?? [])];
  const text = transfer?.getData('text/plain').trim() ?? '';
  // A browser may copy a picture's address along with it.
  return text === '' || /^https?:\S+$/.test(text) ? files : files.filter(pathOf);
}

/** Other drags are left alone, since tabs are dropped on panes too. */
export function dragsFiles({ dataTransfer }: { dataTransfer: DataTransfer | null }): boolean {
  return dataTransfer?.types.includes('Files') ?? false;
}

/** Copies the file to where that machine keeps attachments. */
export async function keep(file: File, host = HERE): Promise<Attachment> {
  if (file.size > MAX_ATTACHMENT_BYTES) throw new Error(tooLargeToKeep(file.name));
  const bytes = await file.arrayBuffer().catch(() => {
    throw new Error(`${file.name} is a folder, or cannot be read.`);
  });
  const data = new Uint8Array(bytes).toBase64();
  return at(host).call('attachments.keep', { name: file.name || 'pasted', data });
}

/**
 * A picture is copied, since a screenshot's own file may be gone before its prompt is sent. So is any file for an agent on
 * another machine, which gets the copy along with the prompt. The rest are named where they are.
 */
export async function attach(file: File, isForAfar: boolean): Promise<Attachment> {
  const path = isForAfar ? '' : pathOf(file);
  return path && !/^image\/(png|jpeg|gif|webp)$/.test(file.type) ? { path, is_picture: false } : keep(file);
}
