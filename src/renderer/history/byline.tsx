import type { ReactNode } from 'react';
import type { PastPane } from '../../shared/history.ts';
import { shortTitleOf } from '../../shared/titles.ts';
import { Literal } from '../controls/literal.tsx';
import { shortFolder } from '../workspaces/places.ts';

/** What a pane was called, and what ran in it where. */
export function Byline({ pane }: { pane: PastPane }): ReactNode {
  const title = shortTitleOf(pane);
  return (
    <>
      <strong>{title}</strong>
      <span className="note">
        {title !== pane.label && `${pane.label} · `}
        <Literal text={shortFolder(pane.cwd)} />
      </span>
    </>
  );
}
