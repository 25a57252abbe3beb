/** Every worktree that Interlock made, with what it holds and the way to clear it away. */
import { Archive, CircleCheck, CircleDashed, CircleDot, CircleHelp, GitBranch } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import type { Contents, WorktreeView } from '../../shared/worktrees.ts';
import { useAgents } from '../app/agents.ts';
import { at, machines, request } from '../app/bridge.ts';
import { announce, complain } from '../app/toast.tsx';
import { useAttempt } from '../controls/attempt.ts';
import { type Look, Mark } from '../controls/mark.tsx';
import { leaveFor } from '../palette/leave.ts';
import { closePalette, openPalette } from '../palette/pages.ts';
import { startAgent } from '../workspaces/actions.ts';
import { shortFolder } from '../workspaces/places.ts';
import { discardWorktree, forgetWorktree, removeWorktree, requireNoneLeft } from './clearing.ts';
import { openReview } from './commands.ts';
import { SetUp } from './set-up.tsx';
import { useWorktrees } from './store.ts';

const LOOKS: Record<Contents, Look> = {
  uncommitted: { word: 'Uncommitted work', Shape: CircleDot, tone: 'working' },
  unmerged: { word: 'Not merged', Shape: CircleDot, tone: 'working' },
  merged: { word: 'Merged', Shape: CircleCheck, tone: 'good' },
  empty: { word: 'No changes', Shape: CircleDashed },
  missing: { word: 'Folder missing', Shape: CircleHelp },
  discarded: { word: 'Discarded', Shape: Archive },
};

export function WorktreeList(): ReactNode {
  const all = useWorktrees();
  const [contents, setContents] = useState<Record<string, Contents>>({});
  const { attempt, busy, problem } = useAttempt();
  const worktrees = Object.values(all).reverse();
  const version = worktrees.map(({ id, kept_ref, merged }) => [id, kept_ref, merged?.commit]).join();
  useEffect(() => {
    let isWanted = true;
    for (const host of machines.connected) {
      at(host)
        .call('worktrees.list', {})
        .then((found) => {
          const theirs = Object.fromEntries(found.worktrees.map((each) => [each.id, each.contents]));
          if (isWanted) setContents((known) => ({ ...known, ...theirs }));
        }, complain);
    }
    return () => {
      isWanted = false;
    };
  }, [version]);

  const clean = async (): Promise<void> => {
    const swept = await Promise.all(machines.connected.map((host) => at(host).call('worktrees.clean', {})));
    const gone = swept.flatMap((each) => each.gone);
    requireNoneLeft(swept.flatMap((each) => each.left));
    announce(gone.length > 0 ? `Removed ${gone.join(', ')}.` : 'There was nothing to clean up.');
  };
  return (
    <div className="worktrees">
      <h2>Worktrees</h2>
      {worktrees.length === 0 ? (
        <p className="note empty">None yet. A task, a recipe or a new agent can each have a worktree of its own.</p>
      ) : (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls it
        <ul aria-label="Worktrees" tabIndex={0} data-autofocus>
          {worktrees.map((worktree) => (
            <Row key={worktree.id} worktree={worktree} contents={contents[worktree.id]} attempt={attempt} />
          ))}
        </ul>
      )}
      {problem && <p role="alert">{problem}</p>}
      <footer>
        <span className="note">Discarded work stays until you delete it.</span>
        <button
          type="button"
          className="button"
          disabled={busy || worktrees.length === 0}
          onClick={() => attempt(clean)}
        >
          Remove the merged and the empty
        </button>
      </footer>
    </div>
  );
}

interface RowProps {
  worktree: WorktreeView;
  contents: Contents | undefined;
  attempt(work: () => Promise<unknown>): void;
}

function Row({ worktree, contents: lastRead, attempt }: RowProps): ReactNode {
  const { id, title, branch, repository, path, kept_ref } = worktree;
  // A discard or a restore is known at once, while what the folder holds is still being read.
  const held = lastRead === 'discarded' ? undefined : lastRead;
  const contents = kept_ref ? 'discarded' : held;
  const agent = useAgents(({ agents }) =>
    agents.find(({ is_agent, cwd }) => is_agent && `${cwd}/`.startsWith(`${path}/`)),
  );
  const hasWork = contents === 'uncommitted' || contents === 'unmerged';
  const isThere = hasWork || contents === 'merged' || contents === 'empty';
  const action = (label: string, work: () => unknown): ReactNode => (
    <button type="button" className="button" onClick={() => attempt(async () => work())}>
      {label}
    </button>
  );
  return (
    <li aria-label={branch}>
      <div>
        <strong>{title}</strong>
        <span className="note" title={path}>
          <GitBranch /> {branch} · {shortFolder(repository)}
        </span>
      </div>
      {contents && <Mark {...LOOKS[contents]} />}
      <div className="buttons">
        {isThere && agent && action('Go to the pane', () => leaveFor(agent))}
        {isThere && !agent && action('Start an agent', () => openPalette({ name: 'start', cwd: path }))}
        {isThere && action('Shell', () => startAgent({ profile: 'shell', cwd: path }).then(closePalette))}
        {hasWork && action('Review', () => openReview(id))}
        {hasWork && action('Discard', () => discardWorktree(worktree))}
        {contents && !hasWork && contents !== 'discarded' && action('Remove', () => removeWorktree(worktree))}
        {contents === 'discarded' && action('Restore', () => request('worktrees.restore', { id }))}
        {contents === 'discarded' && action('Delete', () => forgetWorktree(worktree))}
      </div>
      {/* A restored worktree has no pane in which its set-up could ask. */}
      {!agent && <SetUp worktree={worktree} />}
    </li>
  );
}
