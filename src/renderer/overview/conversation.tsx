/** One agent, in the overview or the inbox: what it asks or said last, and the box to answer it. */

import { type KeyboardEvent, type ReactNode, useEffect, useRef } from 'react';
import type { AgentView } from '../../shared/agents.ts';
import { waitingDecisionOf } from '../../shared/attention.ts';
import { troubleOf } from '../../shared/overview.ts';
import { describeSetUp } from '../../shared/worktrees.ts';
import { Literal } from '../controls/literal.tsx';
import { Request, scrollByPage } from '../decisions/request.tsx';
import { leaveFor, leaveForTerminal } from '../palette/leave.ts';
import { LimitBar } from '../pane/limit-bar.tsx';
import { StatusMark } from '../pane/status-mark.tsx';
import { UsageFigures } from '../pane/usage.tsx';
import { shortFolder } from '../workspaces/places.ts';
import { SetUp } from '../worktrees/set-up.tsx';
import { useWorktreeOf } from '../worktrees/store.ts';
import { LastReply } from './last-reply.tsx';
import { ReplyBox } from './reply-box.tsx';

/** Give it the agent's id as its `key`. While `hidden`, it keeps what was typed into its card and takes no answer. */
export function Conversation({ agent, hidden = false }: { agent: AgentView; hidden?: boolean }): ReactNode {
  const decision = waitingDecisionOf(agent);
  const { subject, doing } = agent.glance;
  const trouble = troubleOf(agent);
  const worktree = useWorktreeOf(agent.id);
  const root = useRef<HTMLElement>(null);

  // A card that comes while the user writes a reply leaves the keyboard in the box.
  const decisionId = decision?.id;
  useEffect(() => {
    if (hidden || root.current?.contains(document.activeElement)) return;
    const part = root.current?.querySelector<HTMLElement>(decisionId ? '.decision' : '.reply-box textarea');
    (part ?? root.current)?.focus();
  }, [hidden, decisionId]);

  const page = (event: KeyboardEvent): void => {
    const pages = { PageDown: 1, PageUp: -1 }[event.key];
    if (!pages || event.defaultPrevented) return;
    event.preventDefault();
    scrollByPage(root.current, pages);
  };

  return (
    <section
      className="conversation"
      aria-label={agent.title}
      hidden={hidden}
      tabIndex={-1}
      ref={root}
      onKeyDown={page}
    >
      <header>
        <h2>
          <Literal text={agent.title} />
        </h2>
        <StatusMark agent={agent} />
        <UsageFigures usage={agent.usage} />
        <button type="button" className="button" onClick={() => leaveFor(agent)}>
          Go to the pane
        </button>
        <p className="note">
          {agent.label} ·{' '}
          <Literal text={[shortFolder(agent.cwd), subject && `“${subject}”`].filter(Boolean).join(' · ')} />
        </p>
      </header>
      <LimitBar agent={agent} />
      {trouble && trouble !== (worktree && describeSetUp(worktree)) && (
        <p className="trouble">
          <Literal text={trouble} />
        </p>
      )}
      {doing && !decision && (
        <p className="note doing">
          Now: <Literal text={doing} />
        </p>
      )}
      {decision && (
        <Request
          key={decision.id}
          decision={decision}
          place="inbox"
          folded={hidden}
          onTerminal={() => leaveForTerminal(agent)}
        />
      )}
      {!hidden && <SetUp worktree={worktree} />}
      {!hidden && <LastReply agent={agent} folded={decision !== undefined} />}
      {!hidden && agent.is_agent && <ReplyBox agent={agent} />}
    </section>
  );
}
