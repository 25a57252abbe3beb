import type { ReactNode } from 'react';
import type { MarkedText } from '../../shared/history.ts';

/** A text, with what a search matched in it. */
export function Marked({ text }: { text: MarkedText }): ReactNode {
  return text.map((piece, index) => (piece.matched ? <b key={index}>{piece.text}</b> : piece.text));
}
