import type { ReactNode } from 'react';

/** The text, with the letters that a search matched in bold. */
export function emphasise(text: string, matched: readonly number[]): ReactNode {
  return [...new Intl.Segmenter().segment(text)].map(({ segment, index }) =>
    matched.includes(index) ? <b key={index}>{segment}</b> : segment,
  );
}
