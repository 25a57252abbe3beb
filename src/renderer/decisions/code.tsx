/** Code is drawn plain at once, and takes its colours when the highlighter has loaded. */
import { type ReactNode, useEffect, useState } from 'react';
import { splitHidden } from '../../shared/hidden-characters.ts';
import { Literal } from '../controls/literal.tsx';
import type { highlight, Token } from './highlight.ts';

export type Highlight = typeof highlight;

export function useHighlight(): Highlight | undefined {
  const [loaded, setLoaded] = useState<{ highlight: Highlight }>();
  useEffect(() => void import('./highlight.ts').then(setLoaded), []);
  return loaded?.highlight;
}

/** Colours are used only where they spell exactly the line, and it has nothing hidden to mark. */
export function CodeLine({ text, tokens }: { text: string; tokens: Token[] | undefined }): ReactNode {
  if (tokens?.map((token) => token.text).join('') !== text || splitHidden(text).some(({ hidden }) => hidden)) {
    return <Literal text={text} />;
  }
  return tokens.map((token, index) => (
    <span key={index} className={token.className}>
      {token.text}
    </span>
  ));
}
