/** A worktree's title, branch and folder, from what it is for. */
import { splitPictures } from '../../../shared/attachments.ts';
import { startOf } from '../../../shared/glance.ts';

const BRANCH_PREFIX = 'interlock/';
/** The width that a commit's first line is expected to keep to. */
const LONGEST_TITLE = 72;
/** What is left of a word at the cut. A longer run, as in a script without spaces, is kept. */
const CUT_WORD = / \S{1,20}…$/;
const LONGEST_SLUG = 32;
const FILLERS = new Set(['a', 'an', 'the', 'please', 'to', 'of', 'so', 'that', 'it', 'and', 'in', 'for']);

export function titleOf(purpose: string): string {
  const [line = ''] = splitPictures(purpose)
    .text.trim()
    .split(/\n|(?<=\p{L}{2})\. /u);
  const sentence = line.replace(/^#+ |\.$/g, '');
  const start = startOf(sentence, LONGEST_TITLE - 1) ?? 'Work';
  const whole = startOf(sentence, Infinity) ?? start;
  if (start === whole) return start;
  const endsWithinWord = whole[start.length - 1] !== ' ';
  return (endsWithinWord ? start.replace(CUT_WORD, '…') : start).replace(/[,;:]…$/, '…');
}

/** `suffix` tells apart the branches of several agents that have one purpose. */
export function branchFor(purpose: string, suffix?: string): string {
  const words =
    titleOf(purpose)
      .normalize()
      .toLowerCase()
      .match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu) ?? [];
  const [first = 'work', ...rest] = words.filter((word) => !FILLERS.has(word));
  let slug = Array.from(first).slice(0, LONGEST_SLUG).join('');
  for (const word of rest) {
    if (slug.length + 1 + word.length > LONGEST_SLUG) break;
    slug += `-${word}`;
  }
  return BRANCH_PREFIX + (suffix ? `${slug}-${suffix}` : slug);
}

/** The workspace is called after this. */
export function folderFor(branch: string): string {
  return (branch.startsWith(BRANCH_PREFIX) ? branch.slice(BRANCH_PREFIX.length) : branch).replaceAll('/', '-');
}

/** The stem, or else the stem with the lowest number that makes it free. */
export async function freeName(stem: string, isTaken: (name: string) => unknown): Promise<string> {
  let name = stem;
  for (let number = 2; await isTaken(name); number++) name = `${stem}-${number}`;
  return name;
}
