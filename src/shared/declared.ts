/** The files that users write, such as one that declares an agent: their mistakes, and what their patterns find. */
import { z } from 'zod';
import { Hosted } from './hosted.ts';

export const FileMistake = z.object({ file: Hosted, line: z.int(), message: z.string() });
export type FileMistake = z.infer<typeof FileMistake>;

export function describeMistake({ file, line, message }: FileMistake): string {
  return `${file}:${line}: ${message}`;
}

export const PatternMatch = z.object({
  pattern: z.string().describe('Its name in the file'),
  row: z.string().nullable().describe('The last row of the screen that it matches'),
});
export type PatternMatch = z.infer<typeof PatternMatch>;

export const DeclaredView = z.object({
  file: Hosted,
  mistakes: z.array(FileMistake).describe('While there is one, the last good patterns stay in force'),
  matches: z.array(PatternMatch),
  draft: z.string().nullable().describe('What the patterns take to be typed, or null with no input box in view'),
});
export type DeclaredView = z.infer<typeof DeclaredView>;
