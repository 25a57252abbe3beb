/** What the user can do to a pane, whether from a button or a command. */
import type { AgentView } from '../../shared/agents.ts';
import type { Request } from '../../shared/ipc.ts';
import { adopt, useAgents } from '../app/agents.ts';
import { request } from '../app/bridge.ts';
import { announce, complain } from '../app/toast.tsx';
import { activeAgent, reveal } from '../layout/dock.ts';
import { describeSubmission } from '../palette/results.ts';

export async function startAgent(spec: Request<'agents.start'>): Promise<void> {
  const agent = await request('agents.start', spec);
  adopt(agent);
  useAgents.setState({ folder: agent.cwd });
  reveal(agent.id);
}

export function closeAgent({ id }: AgentView): void {
  request('agents.close', { agent: id }).then(() => {
    const next = activeAgent();
    if (next && document.activeElement === document.body) reveal(next);
  }, complain);
}

export function answer(decision: string, option: string): void {
  request('decisions.answer', { decision, option }).catch(complain);
}

export function resumeParked({ id, name }: AgentView): void {
  request('prompts.resume', { agent: id }).then(({ state }) => announce(describeSubmission(state, name)), complain);
}

export function discardParked({ id, name }: AgentView): void {
  request('prompts.discard', { agent: id }).then(({ state }) => announce(describeSubmission(state, name)), complain);
}
