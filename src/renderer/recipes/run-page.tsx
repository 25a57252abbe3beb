/** One run: its steps from top to bottom, and each step's replies side by side. */
import { GitBranch } from 'lucide-react';
import type { ReactNode } from 'react';
import { isOver, type RunTurn } from '../../shared/recipes.ts';
import { describeSetUp } from '../../shared/worktrees.ts';
import { act } from '../app/act.ts';
import { useAgent } from '../app/agents.ts';
import { tell } from '../app/bridge.ts';
import { Request } from '../decisions/request.tsx';
import { leaveFor, leaveForTerminal } from '../palette/leave.ts';
import { closePalette, openPalette } from '../palette/pages.ts';
import { SetUp } from '../worktrees/set-up.tsx';
import { useWorktreeOf, useWorktrees } from '../worktrees/store.ts';
import { RunMark } from './run-mark.tsx';
import { useRuns } from './runs.ts';

export function RunPage({ id }: { id: string }): ReactNode {
  const run = useRuns(({ runs }) => runs.find((candidate) => candidate.id === id));
  if (!run) return null;
  const why = run.state === 'interrupted' ? 'Interlock stopped during this run. Nothing was sent again.' : run.detail;
  return (
    <div className="run">
      <header>
        <h2>{run.title}</h2>
        <RunMark state={run.state} />
      </header>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls it */}
      <section className="run-body" aria-label="Steps" tabIndex={0} data-autofocus>
        <dl>
          {run.inputs.map(({ label, value }, index) => (
            <div key={index}>
              <dt>{label}</dt>
              <dd>{value}</dd>
            </div>
          ))}
        </dl>
        {why && <p className="why">{why}</p>}
        {run.steps.map((step, index) => (
          <section key={step.id} aria-label={`Step ${step.id}`}>
            <h3>
              <span className="number">{index + 1}</span>
              {step.id}
              {step.turns.length === 0 && <RunMark state={step.state} />}
              <CompareButton run={id} step={step.id} />
            </h3>
            <div className="turns">
              {step.turns.map((turn) => (
                <Turn key={turn.request_id} turn={turn} isLive={!isOver(run)} />
              ))}
            </div>
          </section>
        ))}
      </section>
      <footer>
        <span className="note">{!isOver(run) && 'The run goes on when you close this.'}</span>
        {!isOver(run) && (
          <button type="button" className="button" onClick={() => act('runs.cancel', { id })}>
            Cancel the run
          </button>
        )}
        <button type="button" className="button" onClick={closePalette}>
          Close <kbd>Esc</kbd>
        </button>
      </footer>
    </div>
  );
}

function CompareButton({ run, step }: { run: string; step: string }): ReactNode {
  const attempt = useWorktrees((all) => Object.values(all).find((each) => each.run_id === run && each.step === step));
  if (!attempt) return null;
  return (
    <button type="button" className="button" onClick={() => openPalette({ name: 'compare', of: attempt.id })}>
      Compare the changes
    </button>
  );
}

function Turn({ turn, isLive }: { turn: RunTurn; isLive: boolean }): ReactNode {
  const { state, reply, detail, branch } = turn;
  const agent = useAgent(turn.agent_id);
  const decision = agent?.decisions.find(({ id }) => id === turn.decision_id);
  const worktree = useWorktreeOf(turn.agent_id);
  const isSettingUp = worktree !== undefined && describeSetUp(worktree) !== null;
  const needsUser = decision || (state === 'accepted' && isSettingUp && worktree.setup?.state !== 'running');
  const wasLeft = !isLive && state === 'running';
  const note = wasLeft
    ? 'The run ended during this turn.'
    : (detail ?? (state === 'completed' && 'No reply was reported.'));
  return (
    <article aria-label={turn.agent}>
      <header>
        <strong>{turn.agent}</strong>
        {!wasLeft && <RunMark state={needsUser ? 'input_required' : state} />}
        <span className="spacer" />
        {reply && (
          <button type="button" onClick={() => tell('clipboard.write', { text: reply })}>
            Copy
          </button>
        )}
        {agent && (
          <button type="button" onClick={() => leaveFor(agent)}>
            Go to the pane
          </button>
        )}
      </header>
      {branch && (
        <p className="note">
          <GitBranch /> {branch}
        </p>
      )}
      {reply ? <p className="reply">{reply}</p> : note && !decision && !isSettingUp && <p className="note">{note}</p>}
      <SetUp worktree={worktree} />
      {agent && decision && (
        <Request key={decision.id} decision={decision} place="card" onTerminal={() => leaveForTerminal(agent)} />
      )}
    </article>
  );
}
