/** The changes of a pane or a worktree, at full size: read them, comment on lines, and finish the work. */
import { Columns3, GitBranch, RefreshCw } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { needsUser } from '../../shared/attention.ts';
import type { ReviewView, Scope } from '../../shared/review.ts';
import { shortTitleOf } from '../../shared/titles.ts';
import type { WorktreeView } from '../../shared/worktrees.ts';
import { useAgent } from '../app/agents.ts';
import { Choices } from '../controls/choices.tsx';
import { HostTag } from '../hosts/marks.tsx';
import { leaveFor } from '../palette/leave.ts';
import { closePalette, openPalette } from '../palette/pages.ts';
import { StatusMark } from '../pane/status-mark.tsx';
import { shortFolder } from '../workspaces/places.ts';
import { CheckMark } from '../worktrees/command-run.tsx';
import { Finish } from '../worktrees/finish.tsx';
import { useRivalCount, useWorktree } from '../worktrees/store.ts';
import { CommentList } from './comment-list.tsx';
import { CommentsContext, useCommenting } from './commenting.ts';
import { Totals } from './counts.tsx';
import type { Layout } from './file-diff.tsx';
import { FileDiffs, type Scroller } from './file-diffs.tsx';
import { FileList } from './file-list.tsx';
import { useReview, whyNoFiles } from './use-review.ts';

const LAYOUT_KEY = 'diff layout';
const LAYOUTS: { value: Layout; label: string }[] = [
  { value: 'unified', label: 'Unified' },
  { value: 'split', label: 'Split' },
];
const SCOPES: { value: Scope; label: string }[] = [
  { value: 'all', label: 'All changes' },
  { value: 'turn', label: 'Last turn' },
];

export default function ReviewPage({ of, finishing = false }: { of: string; finishing?: boolean }): ReactNode {
  const [scope, setScope] = useState<Scope>('all');
  const [layout, setLayout] = useState<Layout>(() =>
    localStorage.getItem(LAYOUT_KEY) === 'split' ? 'split' : 'unified',
  );
  const [isFinishing, setFinishing] = useState(finishing);
  const [selected, setCurrent] = useState(0);
  const { review, failure, isReading, refresh, showComments } = useReview(of, scope);
  const count = review?.files.length ?? 0;
  const current = Math.max(0, Math.min(selected, count - 1));
  const commenting = useCommenting(of, review, showComments);
  const worktree = useWorktree(review?.worktree_id);
  const diffs = useRef<Scroller>(null);
  useEffect(() => localStorage.setItem(LAYOUT_KEY, layout), [layout]);

  const show = (index: number, comment?: string): void => {
    setCurrent(index);
    diffs.current?.show(index, comment);
  };
  const changeScope = (next: Scope): void => {
    if (next !== scope) setCurrent(0);
    setScope(next);
  };
  const beginFinishing = (): void => {
    // A merge takes all the changes, so those are what stands beside its form.
    changeScope('all');
    setFinishing(true);
  };
  return (
    <CommentsContext value={commenting}>
      <div className="review">
        <header>
          <Heading review={review} worktree={worktree} />
          {(review?.has_turn || scope === 'turn') && (
            <Choices<Scope> legend="Show" choices={SCOPES} chosen={scope} onChoose={changeScope} />
          )}
          <Choices<Layout> legend="Layout" choices={LAYOUTS} chosen={layout} onChoose={setLayout} />
          <button
            type="button"
            className="icon-button"
            aria-label="Read the changes again"
            title="Read the changes again"
            onClick={refresh}
          >
            <RefreshCw />
          </button>
          {worktree && <CompareButton worktree={worktree} />}
          {worktree && !isFinishing && (
            <button type="button" className="button primary" onClick={beginFinishing}>
              Finish…
            </button>
          )}
          <button type="button" className="button" onClick={closePalette}>
            Close <kbd>Esc</kbd>
          </button>
        </header>
        {count > 0 && failure && <p role="alert">{failure}</p>}
        {review ? (
          <div className="review-body">
            <aside aria-label="Files and comments">
              <header>
                {isReading ? <span className="totals">Reading…</span> : <Totals files={review.files} />}
                {worktree && <CheckMark worktree={worktree} isCurrent={review.is_checked} />}
              </header>
              <FileList
                files={review.files}
                current={current}
                takesKeyboard={!finishing}
                onSelect={show}
                onEnter={() => diffs.current?.enter(current)}
              />
              <CommentList of={of} review={review} onShow={show} onSent={() => showComments([])} />
            </aside>
            <FileDiffs
              key={scope}
              review={review}
              layout={layout}
              whyEmpty={whyNoFiles({ failure, isReading }, scope === 'all' && Boolean(worktree?.merged))}
              onTop={setCurrent}
              ref={diffs}
            />
            {worktree && isFinishing && (
              <Finish
                worktree={worktree}
                agent={review.agent_id}
                isChecked={review.is_checked}
                unsent={review.comments.length}
                onChange={refresh}
                onClose={() => setFinishing(false)}
              />
            )}
          </div>
        ) : (
          <p className="note empty" role="status">
            {failure ?? 'Reading the changes…'}
          </p>
        )}
      </div>
    </CommentsContext>
  );
}

function Heading({ review, worktree }: { review?: ReviewView; worktree?: WorktreeView }): ReactNode {
  const agent = useAgent(review?.agent_id ?? undefined);
  return (
    <div className="review-heading">
      <h2>{worktree?.title ?? (review ? `Changes in ${shortFolder(review.folder)}` : 'Changes')}</h2>
      {review && (
        <p className="note">
          <HostTag of={review.folder} />
          <GitBranch />
          <span>
            {review.branch ?? 'No branch'}, against {review.against}
            {agent && ` · ${shortTitleOf(agent)}`}
          </span>
          {agent && <StatusMark agent={agent} />}
          {agent && needsUser(agent) && (
            <button type="button" className="link" onClick={() => leaveFor(agent)}>
              Go to the pane
            </button>
          )}
        </p>
      )}
    </div>
  );
}

function CompareButton({ worktree }: { worktree: WorktreeView }): ReactNode {
  if (useRivalCount(worktree) === 0) return null;
  return (
    <button type="button" className="button" onClick={() => openPalette({ name: 'compare', of: worktree.id })}>
      <Columns3 /> Compare
    </button>
  );
}
