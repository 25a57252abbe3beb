/** Starting and closing panes, and settling what waits in them. */
import type { AgentView } from '../../../shared/agents.ts';
import type { CheckedRequest } from '../../../shared/ipc.ts';
import { Refusal } from '../../../shared/refusal.ts';
import { permitted } from '../../admission/prompt.ts';
import type { Pane } from '../../agents/pane.ts';
import type { Services } from '../../orchestration/services.ts';
import { WINDOW } from '../../rights/caller.ts';
import type { HandlersOf } from '../requests.ts';

export function agentHandlers(core: Services): HandlersOf<'agents' | 'profiles' | 'prompts' | 'decisions'> {
  const { agents } = core;
  return {
    'profiles.list': () => agents.starter.profiles(),
    'agents.list': () => agents.list().map((pane) => pane.view()),
    'agents.start': (request) => start(core, request),
    'agents.rename': ({ agent, name }) => void agents.rename(agent, name),
    'agents.restart': async ({ agent, fresh }) => void (await agents.restart(agent, { fresh })),
    'agents.running': ({ agent }) => isRunningSomething(agents.get(agent)),
    'agents.close': ({ agent }) => agents.close(agent),

    'prompts.preview': ({ agent, policy }) => agents.get(agent).verdict(policy),
    'prompts.resume': ({ agent }) => agents.get(agent).resume(WINDOW),
    'prompts.discard': ({ agent }) => agents.get(agent).discard(WINDOW),
    'decisions.answer': ({ decision, option }) => agents.answer(decision, option, WINDOW),
  };
}

/** All that can be refused is refused first, so that a mistake leaves no branch or pane behind. */
async function start(core: Services, { branch, prompt, ...spec }: CheckedRequest<'agents.start'>): Promise<AgentView> {
  const { agents, worktrees, queues } = core;
  const { provider, cwd, failure } = await agents.starter.plan(spec);
  if (failure) throw new Refusal('invalid_request', failure);
  if (spec.name && agents.find(spec.name)) {
    throw new Refusal('conflict', `An agent named "${spec.name}" is already open.`);
  }
  if (prompt && !provider.isAgent) throw new Refusal('invalid_request', 'A plain shell takes no first prompt.');
  if (prompt) permitted(prompt, provider, WINDOW);

  const worktree = branch ? await worktrees.create({ folder: cwd, branch }) : undefined;
  const pane = await agents.start({ ...spec, cwd: worktree?.folder ?? cwd });
  if (prompt) queues.of(pane.id).add({ kind: 'submit_prompt', prompt, source: 'queue', caller: WINDOW });
  return pane.view();
}

/** Whether a pane without an agent holds more than a shell at its prompt. */
function isRunningSomething({ isOwnShell, terminal }: Pane): boolean {
  const group = terminal.foregroundGroup();
  return group !== null && (!isOwnShell || group !== terminal.pid);
}
