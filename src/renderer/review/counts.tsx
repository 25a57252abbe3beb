import type { ReactNode } from 'react';
import { type ChangedFile, totalsOf } from '../../shared/review.ts';

export function Counts({ added, removed }: { added: number; removed: number }): ReactNode {
  return (
    <span className="counts">
      {added > 0 && <ins>+{added.toLocaleString()}</ins>} {removed > 0 && <del>−{removed.toLocaleString()}</del>}
    </span>
  );
}

export function Totals({ files }: { files: readonly ChangedFile[] }): ReactNode {
  return (
    <span className="totals">
      {files.length === 1 ? '1 file' : `${files.length.toLocaleString()} files`} <Counts {...totalsOf(files)} />
    </span>
  );
}
