/** Closing panes, with a question first if work would be lost. */
import type { AgentView } from '../../shared/agents.ts';
import { shortTitleOf } from '../../shared/titles.ts';
import { unfinishedWork } from '../../shared/unfinished.ts';
import { request } from '../app/bridge.ts';
import { confirmLoss } from '../app/question.tsx';
import { complain } from '../app/toast.tsx';
import { refocusOnceClosed } from '../layout/dock.ts';
import { workspaceOf } from '../workspaces/store.ts';
import { statusOf } from './status.ts';

export function closeAgent(agent: AgentView): void {
  closePanes([agent], `Close ${agent.title}?`, 'Close pane').catch(complain);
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
  const running = statusOf(agent) === 'shell' && (await request('terminal.busy', { agent: agent.id })).busy;
  return running ? [`${shortTitleOf(agent)} is running a program.`] : unfinishedWork(agent);
}
