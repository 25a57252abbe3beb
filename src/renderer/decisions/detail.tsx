/** The whole command, edit, plan or text of a request. */
import { lazy, type ReactNode, Suspense, useLayoutEffect, useRef } from 'react';
import type { Decision } from '../../shared/decisions.ts';
import { LiteralLines } from '../controls/literal.tsx';
import { Diff } from './diff.tsx';

const Markdown = lazy(() => import('./markdown.tsx'));

export function Detail({
  decision: { detail, format, title },
}: {
  decision: Pick<Decision, 'detail' | 'format' | 'title'>;
}): ReactNode {
  const box = useRef<HTMLDivElement & HTMLPreElement>(null);
  useLayoutEffect(
    () => (box.current && format === 'diff' && detail ? openAtFirstChange(box.current) : undefined),
    [format, detail],
  );
  const plain = <LiteralLines text={detail} />;
  const Box = format === 'markdown' ? 'div' : 'pre';
  return (
    // It takes the keyboard so that it can be scrolled.
    <Box className="detail" data-format={format} tabIndex={0} ref={box}>
      {format === 'diff' && <Diff diff={detail} title={title} />}
      {format === 'markdown' && (
        <Suspense fallback={plain}>
          <Markdown text={detail} />
        </Suspense>
      )}
      {(format === 'command' || format === 'text') && plain}
    </Box>
  );
}

/** Scrolls past the context that would fill a small box, once the box has a size. Returns the way to stop waiting. */
function openAtFirstChange(box: HTMLElement): () => void {
  const sized = new ResizeObserver(() => {
    const change = box.querySelector('[data-change="+"], [data-change="-"]');
    if (!change || box.clientHeight === 0) return;
    sized.disconnect();
    const depth = change.getBoundingClientRect().top - box.getBoundingClientRect().top - box.clientTop;
    // The file's name stays at the top, and must not cover the change.
    const covered = change.parentElement?.querySelector('.diff-file')?.clientHeight ?? 0;
    if (depth < 0 || depth > box.clientHeight / 4) box.scrollTop += depth - covered;
  });
  sized.observe(box);
  return () => sized.disconnect();
}
