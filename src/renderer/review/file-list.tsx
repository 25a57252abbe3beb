/** The changed files. Only the rows in view are drawn, since there can be thousands. */
import { useVirtualizer } from '@tanstack/react-virtual';
import { type KeyboardEvent, type ReactNode, useEffect, useId, useRef } from 'react';
import type { ChangedFile } from '../../shared/review.ts';
import { Literal } from '../controls/literal.tsx';
import { Counts } from './counts.tsx';

const ROW_HEIGHT = 28;

interface FileListProps {
  files: ChangedFile[];
  current: number;
  takesKeyboard: boolean;
  onSelect(index: number): void;
  /** The keyboard is to move into the current file's lines. */
  onEnter(): void;
}

export function FileList({ files, current, takesKeyboard, onSelect, onEnter }: FileListProps): ReactNode {
  const id = useId();
  const list = useRef<HTMLDivElement>(null);
  const rows = useVirtualizer({
    count: files.length,
    getScrollElement: () => list.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 10,
  });
  useEffect(() => void (takesKeyboard && list.current?.focus()), [takesKeyboard]);
  useEffect(() => rows.scrollToIndex(current), [rows, current]);

  const move = (event: KeyboardEvent): void => {
    const last = files.length - 1;
    const to = { ArrowDown: current + 1, ArrowUp: current - 1, Home: 0, End: last }[event.key];
    if (to !== undefined) onSelect(Math.max(0, Math.min(last, to)));
    else if (event.key === 'Enter' || event.key === 'ArrowRight') onEnter();
    else return;
    event.preventDefault();
  };
  const shown = rows.getVirtualItems();
  return (
    <div
      className="file-list"
      role="listbox"
      aria-label="Changed files"
      aria-activedescendant={shown.some(({ index }) => index === current) ? `${id}-${current}` : undefined}
      tabIndex={0}
      ref={list}
      onKeyDown={move}
    >
      <div role="none" style={{ height: rows.getTotalSize() }}>
        {shown.map(({ index, start }) => {
          const file = files[index] as ChangedFile;
          const cut = file.path.lastIndexOf('/') + 1;
          return (
            // biome-ignore lint/a11y/useKeyWithClickEvents: the list takes the keys
            <div
              key={index}
              id={`${id}-${index}`}
              role="option"
              tabIndex={-1}
              aria-selected={index === current}
              title={file.path}
              style={{ top: start, height: ROW_HEIGHT }}
              onClick={() => onSelect(index)}
            >
              <StatusLetter file={file} />
              <span className="path">
                <Literal text={file.path.slice(cut)} />{' '}
                <small>
                  <Literal text={file.path.slice(0, Math.max(0, cut - 1))} />
                </small>
              </span>
              <Counts {...file} />
            </div>
          );
        })}
      </div>
    </div>
  );
}

export function StatusLetter({ file: { status } }: { file: ChangedFile }): ReactNode {
  return (
    <abbr className="file-status" data-status={status} title={status}>
      {status.charAt(0).toUpperCase()}
    </abbr>
  );
}
