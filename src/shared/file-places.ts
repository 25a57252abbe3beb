/** Places in files, as compilers, linters and stack traces print them. Pure: only the disk can say which are real. */
import { z } from 'zod';

const Position = z.int().min(1).max(999_999_999);

export const FilePlace = z.object({
  path: z
    .string()
    .regex(/^[^\0]+$/, 'expected a path')
    .describe('Absolute, or from `~`, or relative to the folder of the pane'),
  line: Position.default(1),
  column: Position.default(1),
});
export type FilePlace = z.infer<typeof FilePlace>;

/** One way to read some text as a place. It covers the text from `start` up to `end`. */
export interface Mention extends FilePlace {
  readonly start: number;
  readonly end: number;
}

/** What may follow a path. Each form captures the line, and the column if it has one. */
const POSITIONS = [
  /:(\d{1,9})(?:[:.](\d{1,9}))?(?:-\d+(?:[:.]\d+)?)?(?!\d)/g, // gcc, rustc, Go, Node, grep: a.c:12:5
  /:?[([](\d{1,9})(?:, ?(\d{1,9}))?[)\]]/g, // tsc, MSBuild, Maven: a.ts(12,5)
  /["'`]?(?:[,:]| on)? \(?lines? (\d{1,9})(?:, (?:col|column) (\d{1,9}))?/g, // Python, bash, PHP: "a.py", line 12
  /#L(\d{1,9})(?:C(\d{1,9}))?/g, // GitHub, and agents that write like it: a.ts#L12
];

/** A path may begin after any of these. It may also hold them, as `app/(shop)/my cart.tsx` does. */
const BOUNDARY = /[\s"'`([{<>=:,;|@*\u2190-\u2bff\u3000-\u303f\uff08\uff0c\uff1a]/;
const MOST_READINGS = 8;
const LONGEST_PATH = 1024;

/** For each position in the text, from left to right, every path that it could belong to, with the longest first. */
export function mentionsIn(text: string): Mention[][] {
  const positions = POSITIONS.flatMap((form) => [...text.matchAll(form)]).sort((a, b) => a.index - b.index);
  return positions
    .map(({ 0: whole, 1: line, 2: column = 1, index }) =>
      startsBefore(text, index).map((start) => ({
        path: pathIn(text.slice(start, index)),
        // Some tools count from 0.
        line: Math.max(1, Number(line)),
        column: Math.max(1, Number(column)),
        start,
        end: index + whole.length,
      })),
    )
    .filter((readings) => readings.length > 0);
}

function startsBefore(text: string, end: number): number[] {
  const starts: number[] = [];
  for (let at = end - 1; at >= Math.max(0, end - LONGEST_PATH) && starts.length < MOST_READINGS; at--) {
    // Two slashes begin an address's host, or are the rest of `file://`.
    const canBegin = /\S/.test(text.charAt(at)) && !text.startsWith('//', at);
    if (canBegin && (at === 0 || BOUNDARY.test(text.charAt(at - 1)))) starts.unshift(at);
  }
  return starts;
}

/** Node names a module by its `file:` address. */
function pathIn(text: string): string {
  if (!text.startsWith('file:///')) return text;
  const path = text.slice('file://'.length);
  return path.replace(/(%(?!00)[\da-f]{2})+/gi, (escapes) =>
    new TextDecoder().decode(Uint8Array.from(escapes.slice(1).split('%'), (hex) => Number.parseInt(hex, 16))),
  );
}
