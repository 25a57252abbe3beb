/**
 * A hook can announce a request whose dialog no rule recognises. The agent then waits with nobody told, so the window
 * shows the hook's account of it. Keys cannot be aimed at a dialog that was not read, so its card leads to the terminal.
 */
import type { AgentView } from '../../shared/agents.ts';

/** Outlasts the repaint between a request's hook and its dialog. */
const PATIENCE_MS = 1500;

interface Wait {
  agent: AgentView;
  decision: string;
  overdue: boolean;
  timer: ReturnType<typeof setTimeout>;
}

export class UnreadDialogs {
  readonly #waits = new Map<string, Wait>();
  readonly #show: (agent: AgentView) => void;

  /** `show` is given each view as the window should draw it. */
  constructor(show: (agent: AgentView) => void) {
    this.#show = show;
  }

  take(agent: AgentView): void {
    const decision = unreadDecision(agent);
    if (this.#waits.get(agent.id)?.decision !== decision) this.forget(agent.id);
    const wait = decision === undefined ? undefined : (this.#waits.get(agent.id) ?? this.#wait(agent, decision));
    if (wait) wait.agent = agent;
    this.#show(wait?.overdue ? surfaced(wait) : agent);
  }

  forget(agent: string): void {
    clearTimeout(this.#waits.get(agent)?.timer);
    this.#waits.delete(agent);
  }

  #wait(agent: AgentView, decision: string): Wait {
    const timer = setTimeout(() => {
      wait.overdue = true;
      this.#show(surfaced(wait));
    }, PATIENCE_MS);
    const wait: Wait = { agent, decision, overdue: false, timer };
    this.#waits.set(agent.id, wait);
    return wait;
  }
}

function unreadDecision({ decisions, state }: AgentView): string | undefined {
  const { activity } = state.diagnostics;
  const understood = activity === 'idle' || activity === 'working' || decisions.some(({ needs_user }) => needs_user);
  return understood ? undefined : decisions[0]?.id;
}

function surfaced({ agent, decision }: Wait): AgentView {
  const decisions = agent.decisions.map((each) =>
    each.id === decision ? { ...each, needs_user: true, options: [] } : each,
  );
  return { ...agent, decisions };
}
