/** Files that are pasted or dropped, in the editor or in a terminal. */
import { type Attachment, MAX_ATTACHMENT_BYTES, tooLargeToKeep } from '../../shared/attachments.ts';
import { request } from '../app/bridge.ts';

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

export async function keep(file: File): Promise<Attachment> {
  if (file.size > MAX_ATTACHMENT_BYTES) throw new Error(tooLargeToKeep(file.name));
  const data = new Uint8Array(await file.arrayBuffer()).toBase64();
  return request('attachments.keep', { name: file.name || 'pasted', data });
}

/** A picture is copied, since a screenshot's own file may be gone before its prompt is sent. Any other file is named where it is. */
export async function attach(file: File): Promise<Attachment> {
  const path = pathOf(file);
  return path && !/^image\/(png|jpeg|gif|webp)$/.test(file.type) ? { path, is_picture: false } : keep(file);
}
