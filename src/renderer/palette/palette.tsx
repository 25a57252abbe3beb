import { lazy, type ReactElement, type ReactNode, Suspense, useLayoutEffect, useRef } from 'react';
import { Toast } from '../app/toast.tsx';
import { Inbox } from '../attention/inbox.tsx';
import { Contained } from '../controls/contained.tsx';
import { ClosedList } from '../history/closed-list.tsx';
import { HistoryPage } from '../history/history-page.tsx';
import { HostList } from '../hosts/host-list.tsx';
import { HostPage } from '../hosts/host-page.tsx';
import { Overview } from '../overview/overview.tsx';
import { RecipeErrors } from '../recipes/recipe-errors.tsx';
import { RecipeForm } from '../recipes/recipe-form.tsx';
import { RunPage } from '../recipes/run-page.tsx';
import { TaskForm } from '../tasks/task-form.tsx';
import { TaskPanel } from '../tasks/task-panel.tsx';
import { WorktreeList } from '../worktrees/worktree-list.tsx';
import { CommandList } from './command-list.tsx';
import { screenKey } from './keys.ts';
import { closePalette, type Page, useFillsWindow, usePage } from './pages.ts';
import { PromptForm } from './prompt-form.tsx';
import { StartForm } from './start-form.tsx';

// The diff library and the grammars are large, and wait until they are needed.
const ReviewPage = lazy(() => import('../review/review-page.tsx'));
const ComparePage = lazy(() => import('../review/compare-page.tsx'));

/** What is typed on these pages goes with them, so a stray click beside one does not close it. */
const HOLD_TYPING = new Set<Page['name']>(['start', 'new_task', 'tasks', 'recipe', 'review', 'host']);

const LABELS: Partial<Record<Page['name'], string>> = {
  inbox: 'Inbox',
  overview: 'Overview',
  review: 'Review',
  compare: 'Comparison',
  worktrees: 'Worktrees',
};

export function Palette(): ReactNode {
  const page = usePage();
  return page && <Modal key={page.name} page={page} />;
}

function Modal({ page }: { page: Page }): ReactNode {
  const ref = useRef<HTMLDialogElement>(null);
  const fillsWindow = useFillsWindow();
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>('[data-autofocus], input:checked:not([name="Machine"])')?.focus();
    // Closing hands the keyboard back to where it was.
    return () => dialog?.close();
  }, []);

  return (
    <dialog
      ref={ref}
      className="palette"
      aria-label={LABELS[page.name] ?? 'Command palette'}
      data-page={page.name}
      closedby={HOLD_TYPING.has(page.name) ? 'closerequest' : 'any'}
      onCancel={closePalette}
      onKeyDownCapture={screenKey}
    >
      <Suspense>
        <Contained>
          <PageView page={page} />
        </Contained>
      </Suspense>
      {fillsWindow && <Toast />}
    </dialog>
  );
}

function PageView({ page }: { page: Page }): ReactElement {
  switch (page.name) {
    case 'commands':
      return <CommandList />;
    case 'start':
      return <StartForm profile={page.profile} cwd={page.cwd} />;
    case 'prompt':
      return <PromptForm agent={page.agent} />;
    case 'recipe':
      return <RecipeForm recipe={page.recipe} cwd={page.cwd} />;
    case 'recipe_errors':
      return <RecipeErrors errors={page.errors} />;
    case 'run':
      return <RunPage id={page.run} />;
    case 'history':
      return <HistoryPage />;
    case 'closed_panes':
      return <ClosedList />;
    case 'new_task':
      return <TaskForm />;
    case 'tasks':
      return <TaskPanel task={page.task} />;
    case 'review':
      return <ReviewPage key={page.of} of={page.of} finishing={page.finishing} />;
    case 'compare':
      return <ComparePage of={page.of} />;
    case 'worktrees':
      return <WorktreeList />;
    case 'hosts':
      return <HostList />;
    case 'host':
      return <HostPage key={page.host} name={page.host} />;
    case 'overview':
      return <Overview />;
    case 'inbox':
      return <Inbox first={page.decision} />;
  }
}
