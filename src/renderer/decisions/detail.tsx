/** The whole command, edit, plan or text of a request. */
import { lazy, type ReactNode, Suspense } from 'react';
import type { Decision } from '../../shared/decisions.ts';
import { LiteralLines } from '../controls/literal.tsx';
import { Diff } from './diff.tsx';

const Markdown = lazy(() => import('./markdown.tsx'));

export function Detail({ decision: { detail, format, title } }: { decision: Decision }): ReactNode {
  const plain = <LiteralLines text={detail} />;
  const Box = format === 'markdown' ? 'div' : 'pre';
  return (
    // It takes the keyboard so that it can be scrolled.
    <Box className="detail" data-format={format} tabIndex={0}>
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
