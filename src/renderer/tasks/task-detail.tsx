/** One task: its state and the evidence for it, what came of it, and what can be done with it. */
import { type ReactNode, useState } from 'react';
import { isFinal, type StatusReason, type TaskView } from '../../shared/tasks.ts';
import { describeSetUp } from '../../shared/worktrees.ts';
import { useAgent } from '../app/agents.ts';
import { request } from '../app/bridge.ts';
import { useAttempt } from '../controls/attempt.ts';
import { submitOnEnter } from '../controls/submit-on-enter.ts';
import { Request } from '../decisions/request.tsx';
import { leaveFor, leaveForTerminal } from '../palette/leave.ts';
import { openPalette } from '../palette/pages.ts';
import { discardWorktree } from '../worktrees/clearing.ts';
import { openReview } from '../worktrees/commands.ts';
import { SetUp } from '../worktrees/set-up.tsx';
import { useWorktree } from '../worktrees/store.ts';
import { Changes } from './changes.tsx';
import { TaskMark } from './task-row.tsx';

const REASONS: Record<StatusReason['reason'], string> = {
  decision_required: 'Waiting for your decision',
  agent_held_up: 'Its agent is waiting for you',
  submit_unconfirmed: 'Its prompt is not known to have arrived',
  turn_ended_without_report: 'Waiting for a follow-up',
  spawn_failed: 'Could not start',
  agent_exited: 'Lost its agent',
  ready_timeout: 'Never got its objective',
};

export function TaskDetail({ task }: { task: TaskView }): ReactNode {
  const { id, status_reason, detail, summary, reply } = task;
  const record = useWorktree(task.worktree?.id);
  const worktree = record?.kept_ref ? undefined : record;
  const isSettingUp = worktree !== undefined && describeSetUp(worktree) !== null;
  const agent = useAgent(task.agent_id ?? undefined);
  const [prompt, setPrompt] = useState('');
  const { attempt, problem } = useAttempt();
  const deciding = status_reason?.reason === 'decision_required';
  const decision = isFinal(task) ? undefined : agent?.decisions.find(({ needs_user }) => needs_user);
  const action = (label: string, work: () => Promise<unknown>): ReactNode => (
    <button type="button" className="button" onClick={() => attempt(work)}>
      {label}
    </button>
  );
  const retry = async (): Promise<void> =>
    openPalette({ name: 'tasks', task: (await request('tasks.retry', { id })).id });

  return (
    <section className="task" aria-label="Task">
      <header>
        <TaskMark task={task} />
        <span className="note" title={id}>
          {agent?.title ?? task.agent}
        </span>
      </header>
      <div className="task-body">
        {agent && decision && (
          <Request
            key={decision.id}
            decision={decision}
            place="card"
            onTerminal={() => leaveForTerminal(agent)}
            byline={<p className="note">{REASONS.decision_required}</p>}
          />
        )}
        <SetUp worktree={worktree} />
        {(status_reason || detail) && !(deciding && decision) && !isSettingUp && (
          <p className="evidence" data-state={task.state}>
            {status_reason && <strong>{REASONS[status_reason.reason]}</strong>}
            {detail}
          </p>
        )}
        <Passage title="Objective" text={task.objective} />
        <Passage title={summary ? 'Summary' : 'Last reply'} text={summary || reply} />
        {worktree && <Changes worktree={worktree} state={task.state} />}
        {task.worktree?.removed && !worktree && (
          <p className="note">{record ? 'Its work is discarded, and can be restored.' : 'The worktree is removed.'}</p>
        )}
      </div>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          if (prompt.trim()) attempt(() => request('tasks.followUp', { id, prompt }).then(() => setPrompt('')));
        }}
      >
        {problem && <p role="alert">{problem}</p>}
        {agent && !isFinal(task) && (
          <textarea
            aria-label="Follow-up"
            placeholder={deciding ? 'Answer its decision before a follow-up' : 'A follow-up, sent once it is ready'}
            value={prompt}
            onChange={({ target }) => setPrompt(target.value)}
            onKeyDown={submitOnEnter}
          />
        )}
        <footer>
          {!isFinal(task) && action('Cancel task', () => request('tasks.cancel', { id }))}
          {!isFinal(task) && action('Mark done', () => request('tasks.report', { id, status: 'completed' }))}
          {isFinal(task) && action('Dismiss', () => request('tasks.dismiss', { id }))}
          {isFinal(task) && action('Try again', retry)}
          {isFinal(task) && worktree && action('Discard', () => discardWorktree(worktree))}
          {record?.kept_ref && action('Restore', () => request('worktrees.restore', { id: record.id }))}
          <span className="spacer" />
          {agent && (
            <button type="button" className="button" onClick={() => leaveFor(agent)}>
              Go to the pane
            </button>
          )}
          {(worktree || agent) && (
            <button
              type="button"
              className={isFinal(task) ? 'button primary' : 'button'}
              onClick={() => openReview(worktree?.id ?? id)}
            >
              Review
            </button>
          )}
          {agent && !isFinal(task) && (
            <button type="submit" className="button primary" disabled={deciding || !prompt.trim()}>
              Follow up <kbd>Enter</kbd>
            </button>
          )}
        </footer>
      </form>
    </section>
  );
}

function Passage({ title, text }: { title: string; text: string | null }): ReactNode {
  if (!text) return null;
  return (
    <div>
      <h3>{title}</h3>
      <p className="passage">{text}</p>
    </div>
  );
}
