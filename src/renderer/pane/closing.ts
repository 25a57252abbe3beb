/** Closing panes, with a question first if work would be lost. */
import type { AgentView } from '../../shared/agents.ts';
import { request } from '../app/bridge.ts';
import { confirmLoss } from '../app/question.tsx';
import { complain } from '../app/toast.tsx';
import { refocusOnceClosed } from '../layout/dock.ts';
import { workspaceOf } from '../workspaces/store.ts';
import { type Status, statusOf } from './status.ts';

const AT_STAKE: Partial<Record<Status, string>> = {
  working: 'is in the middle of a turn',
  waiting: 'is in the middle of a turn',
  needs_you: 'is waiting for your decision',
  parked: 'holds a prompt that was not sent',
  draft: 'holds a draft',
};

export function closeAgent(agent: AgentView): void {
  closePanes([agent], `Close ${agent.name}?`, 'Close pane').catch(complain);
}

export async function closePanes(agents: AgentView[], title: string, verb: string): Promise<void> {
  const losses = (await Promise.all(agents.map(lossesOf))).flat();
  if (losses.length > 0 && !(await confirmLoss({ title, losses, verb }))) return;
  // A pane may have closed by itself while the question was open.
  const open = agents.map(({ id }) => id).filter((id) => workspaceOf(id));
  if (open.length > 0) refocusOnceClosed(open);
  await Promise.all(open.map((agent) => request('agents.close', { agent })));
}

async function lossesOf(agent: AgentView): Promise<string[]> {
  const status = statusOf(agent);
  const { queue_depth: queued, work } = agent.state;
  return [
    AT_STAKE[status],
    status === 'shell' && (await request('agents.running', { agent: agent.id })) && 'is running a program',
    status !== 'exited' && work === 'pending' && 'has work in the background',
    queued > 0 && `has ${queued} queued ${queued === 1 ? 'prompt' : 'prompts'}`,
  ].flatMap((loss) => (loss ? `${agent.name} ${loss}.` : []));
}
