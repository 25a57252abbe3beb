/** The conversation's entries and how each is drawn. Only an entry's mark ever stands in the first column. */
import { type Style, styled, wrap } from './style.ts';

const MARKS = {
  banner: ['◆', 'magenta'],
  prompt: ['›', 'cyan'],
  reply: ['●', 'magenta'],
  tool: ['●', 'green'],
  denied: ['●', 'red'],
  note: ['·', 'dim'],
  interrupted: ['■', 'yellow'],
  error: ['✗', 'red'],
} satisfies Record<string, [string, Style]>;

export interface Entry {
  readonly kind: keyof typeof MARKS;
  readonly text: string;
  /** What a tool printed. */
  readonly output?: string;
}

export function entryRows({ kind, text, output }: Entry, cols: number): string[] {
  const [mark, colour] = MARKS[kind];
  const body = wrap(text, cols - 2).map((row, index) => `${index === 0 ? styled(colour, mark) : ' '} ${row}`);
  const printed = output ? wrap(output, cols - 4) : [];
  return [...body, ...printed.map((row, index) => styled('dim', `  ${index === 0 ? '└' : ' '} ${row}`)), ''];
}
