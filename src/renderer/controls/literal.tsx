/** An agent's text, with nothing in it that cannot be seen. */
import type { ReactNode } from 'react';
import { type Run, splitHidden, splitLines } from '../../shared/hidden-characters.ts';

export function Literal({ text }: { text: string }): ReactNode {
  return marked(splitHidden(text));
}

/** A row for each line. */
export function LiteralLines({ text }: { text: string }): ReactNode {
  return splitLines(text).map((runs, index) => <div key={index}>{marked(runs)}</div>);
}

function marked(runs: Run[]): ReactNode {
  return runs.map(({ text, hidden }, index) => (hidden ? <mark key={index}>{text}</mark> : text));
}
