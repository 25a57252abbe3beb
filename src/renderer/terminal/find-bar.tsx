/** Searches a terminal's screen and scrollback, from the newest line upwards. */
import { CaseSensitive, ChevronDown, ChevronUp, X } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from 'react';
import { useCovered } from '../palette/pages.ts';
import type { TerminalView } from './terminal-view.ts';

/** Outlines leave the text's own colours alone, and this blue and grey show on both themes. */
const DECORATIONS = {
  matchBorder: '#7f8491',
  matchOverviewRuler: '#7f8491',
  activeMatchBorder: '#4d7cf0',
  activeMatchColorOverviewRuler: '#4d7cf0',
};

export function FindBar({ view, opened }: { view: TerminalView; opened: { text: string } }): ReactNode {
  const { search } = view;
  const field = useRef<HTMLInputElement>(null);
  const [text, setText] = useState(opened.text);
  const [caseSensitive, setCaseSensitive] = useState(false);
  const [found, setFound] = useState({ resultIndex: -1, resultCount: 0 });
  const covered = useCovered();
  const served = useRef<object>(null);

  useEffect(() => {
    if (covered || served.current === opened) return;
    served.current = opened;
    if (opened.text) setText(opened.text);
    field.current?.focus();
    field.current?.select();
  }, [opened, covered]);

  useEffect(() => {
    const results = search.onDidChangeResults(setFound);
    search.findPrevious(text, { caseSensitive, decorations: DECORATIONS });
    return () => {
      results.dispose();
      search.clearDecorations();
    };
  }, [search, text, caseSensitive]);

  const step = (direction: 'findPrevious' | 'findNext'): void => {
    search[direction](text, { caseSensitive, decorations: DECORATIONS });
  };
  const close = (): void => {
    view.overlays.setState({ find: null });
    view.focus();
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.nativeEvent.isComposing) return;
    if (event.key === 'Escape') close();
    if (event.key === 'Enter' && event.target === field.current) step(event.shiftKey ? 'findNext' : 'findPrevious');
  };

  return (
    <search className="find-bar" onKeyDown={onKeyDown}>
      <input
        ref={field}
        aria-label="Find in the terminal"
        placeholder="Find"
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      <output>{text && tally(found.resultIndex, found.resultCount)}</output>
      <button
        type="button"
        className="icon-button"
        aria-label="Match case"
        aria-pressed={caseSensitive}
        onClick={() => setCaseSensitive(!caseSensitive)}
      >
        <CaseSensitive />
      </button>
      <button type="button" className="icon-button" aria-label="Earlier match" onClick={() => step('findPrevious')}>
        <ChevronUp />
      </button>
      <button type="button" className="icon-button" aria-label="Later match" onClick={() => step('findNext')}>
        <ChevronDown />
      </button>
      <button type="button" className="icon-button" aria-label="Close find" onClick={close}>
        <X />
      </button>
    </search>
  );
}

/** The search stops counting at a thousand, and then has no index for the match. */
function tally(index: number, count: number): string {
  if (count === 0) return 'No matches';
  return index < 0 ? `${count}+` : `${index + 1} of ${count}`;
}
