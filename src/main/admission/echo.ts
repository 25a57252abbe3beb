/** Whether a screen that no rule reads has echoed a paste. A text field does, and a dialog does not. */
import { squash } from '../providers/reading.ts';
import type { Target } from './target.ts';

/** This much of a prompt's end is looked for. A border may cut into any more of it. */
const TAIL_LENGTH = 24;
/** A dialog could show a shorter text, such as `1` or `yes`, by itself. So that counts only right before the cursor. */
const DISTINCT_LENGTH = 12;

type Picture = Target['frame'];

export function echoes(text: string, before: Picture, after: Picture): boolean {
  const tail = squash(text).slice(-TAIL_LENGTH);
  const copies = ({ lines }: Picture): number => squash(lines.join('')).split(tail).length;
  const atCursor = squash(after.lines[after.cursor.y]?.slice(0, after.cursor.x) ?? '').endsWith(tail);
  return copies(after) > copies(before) && (tail.length >= DISTINCT_LENGTH || (atCursor && after.cursor.visible));
}
