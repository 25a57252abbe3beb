/** Every file's changes, one under the other. A file is read and drawn only when it comes near the view. */
import { useVirtualizer } from '@tanstack/react-virtual';
import { type KeyboardEvent, type ReactNode, type Ref, useImperativeHandle, useRef, useState } from 'react';
import type { ChangedFile, ReviewView } from '../../shared/review.ts';
import { estimatedHeight, FileDiff, type FileMemory, type Layout } from './file-diff.tsx';

const LINE_BUTTON = '.diff-gutter button';
/** Under the last line, in pixels. */
const ROOM_FOR_COMMENT = 160;

export interface Scroller {
  /** Goes to this comment if it is drawn, and otherwise to the top of the file. */
  show(file: number, comment?: string): void;
  /** Gives the keyboard to the file's first line, or to its heading if it shows none. */
  enter(file: number): void;
}

interface FileDiffsProps {
  review: ReviewView;
  layout: Layout;
  /** Shown while there are no files. */
  whyEmpty: string;
  /** The user has scrolled this file to the top. */
  onTop?(file: number): void;
  ref?: Ref<Scroller>;
}

export function FileDiffs({ review: { files, reading }, layout, whyEmpty, onTop, ref }: FileDiffsProps): ReactNode {
  const box = useRef<HTMLElement>(null);
  /** A jump to one of the last files leaves another at the top, which must not take the selection back. */
  const hasJumped = useRef(false);
  const [memory] = useState<FileMemory>(() => new Map());
  const sections = useVirtualizer({
    count: files.length,
    getScrollElement: () => box.current,
    estimateSize: (index) => estimatedHeight(files[index] as ChangedFile),
    getItemKey: (index) => `${files[index]?.path} ${files[index]?.version}`,
    overscan: 2,
    paddingEnd: ROOM_FOR_COMMENT,
  });
  useImperativeHandle(ref, () => ({
    show(file, comment): void {
      hasJumped.current = true;
      const drawn = comment && box.current?.querySelector(`[data-comment="${comment}"]`);
      if (drawn) drawn.scrollIntoView({ block: 'center' });
      else sections.scrollToIndex(file, { align: 'start' });
    },
    enter(file): void {
      const section = box.current?.querySelector(`[data-index="${file}"]`);
      (section?.querySelector<HTMLElement>(LINE_BUTTON) ?? section?.querySelector('button'))?.focus();
    },
  }));

  const byUser = (): void => {
    hasJumped.current = false;
  };
  const moveAmongLines = (event: KeyboardEvent): void => {
    byUser();
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const lines = step ? [...event.currentTarget.querySelectorAll<HTMLElement>(LINE_BUTTON)] : [];
    const at = lines.indexOf(event.target as HTMLElement);
    if (!step || at < 0) return;
    event.preventDefault();
    lines[at + step]?.focus();
  };
  return (
    <section
      className="file-diffs"
      aria-label="Changes"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls it
      tabIndex={0}
      ref={box}
      onKeyDown={moveAmongLines}
      onWheel={byUser}
      onPointerDown={byUser}
      onScroll={({ currentTarget }) => {
        if (!hasJumped.current) onTop?.(sections.getVirtualItemForOffset(currentTarget.scrollTop + 1)?.index ?? 0);
      }}
    >
      {files.length === 0 && <p className="note empty">{whyEmpty}</p>}
      <div style={{ height: sections.getTotalSize() }}>
        {sections.getVirtualItems().map(({ key, index, start }) => (
          <div key={key} data-index={index} ref={sections.measureElement} style={{ top: start }}>
            <FileDiff
              file={files[index] as ChangedFile}
              index={index}
              reading={reading}
              layout={layout}
              memory={memory}
            />
          </div>
        ))}
      </div>
    </section>
  );
}
