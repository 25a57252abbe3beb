/** Says why a pane's program is not running, and offers the ways on. */

import { RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import type { AgentView } from '../../shared/agents.ts';
import { failedWith } from '../../shared/exits.ts';
import { shortTitleOf } from '../../shared/titles.ts';
import { request } from '../app/bridge.ts';
import { complain } from '../app/toast.tsx';
import { reveal } from '../layout/dock.ts';
import { useRunsProjectCommand } from '../worktrees/store.ts';
import { closeAgent } from './closing.ts';

export function ExitBar({ agent }: { agent: AgentView }): ReactNode {
  const { id, exit_code, failure, conversation } = agent;
  const title = shortTitleOf(agent);
  // A worktree would never hear how a restarted set-up or check went. Its card and its review run those again.
  const canRestart = !useRunsProjectCommand(id);
  const restart = (fresh: boolean): void =>
    void request('agents.restart', { agent: id, fresh }).then(() => reveal(id), complain);
  return (
    <section className="exit-bar" aria-label={`${title} has stopped`} data-failed={failedWith(exit_code) !== null}>
      <p>{failure ?? (failedWith(exit_code) ? `${title} exited with code ${exit_code}.` : `${title} has exited.`)}</p>
      <div>
        <button type="button" className="button" onClick={() => closeAgent(agent)}>
          Close
        </button>
        {conversation && (
          <button type="button" className="button" onClick={() => restart(true)}>
            New conversation
          </button>
        )}
        {canRestart && (
          <button type="button" className="button primary" onClick={() => restart(false)}>
            <RotateCw /> Restart
          </button>
        )}
      </div>
    </section>
  );
}
