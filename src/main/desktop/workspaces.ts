/** The main process's side of the workspaces: the saved layout, live branches, and panes that the window starts. */
import { homedir } from 'node:os';
import { z } from 'zod';
import type { AgentView } from '../../shared/agents.ts';
import type { CheckedRequest, Push } from '../../shared/ipc.ts';
import { Layout } from '../../shared/layout.ts';
import { Refusal } from '../../shared/refusal.ts';
import { WINDOW } from '../admission/caller.ts';
import { permitted } from '../admission/prompt.ts';
import type { Pane } from '../agents/pane.ts';
import { BranchWatch } from '../orchestration/branch-watch.ts';
import type { Services } from '../orchestration/services.ts';
import type { Collection } from '../store/collection.ts';
import type { Handlers } from './requests.ts';

const SavedLayout = z.object({ id: z.literal('window'), layout: Layout });

export class Workspaces {
  readonly #core: Services;
  readonly #push: Push;
  readonly #layouts: Collection<z.infer<typeof SavedLayout>>;
  readonly #watches = new Map<string, BranchWatch>();

  readonly handlers = {
    'layout.load': () => {
      // A page that loads knows no branches, so each is read for it afresh.
      this.#follow([]);
      return { layout: this.#layouts.get('window')?.layout ?? null, home: homedir() };
    },
    'layout.save': (layout) => void this.#layouts.put({ id: 'window', layout }),
    'branches.follow': ({ folders }) => this.#follow(folders),
    'agents.start': (request) => this.#start(request),
    'agents.rename': ({ agent, name }) => void this.#core.agents.rename(agent, name),
    'agents.restart': async ({ agent, fresh }) => void (await this.#core.agents.restart(agent, { fresh })),
    'agents.running': ({ agent }) => isRunningSomething(this.#core.agents.get(agent)),
  } satisfies Partial<Handlers>;

  constructor(core: Services, push: Push) {
    this.#core = core;
    this.#push = push;
    this.#layouts = core.store.collection('layouts', SavedLayout);
    core.agents.on('changed', this.#closeIfLeft);
  }

  dispose(): void {
    this.#core.agents.off('changed', this.#closeIfLeft);
    this.#follow([]);
  }

  /** Leaving a shell closes its pane, as in any terminal. A script's command keeps its output in view. */
  readonly #closeIfLeft = (pane: Pane): void => {
    if (!pane.isOwnShell || pane.view().exit_code !== 0) return;
    // The other listeners must hear of the exit before they hear of the closing.
    queueMicrotask(() => {
      if (this.#core.agents.find(pane.id) !== pane) return;
      this.#push('agents.leaving', { agent: pane.id });
      void this.#core.agents.close(pane.id);
    });
  };

  #follow(folders: string[]): void {
    for (const [folder, watch] of this.#watches) {
      if (folders.includes(folder)) continue;
      watch.dispose();
      this.#watches.delete(folder);
    }
    for (const folder of folders) {
      if (this.#watches.has(folder)) continue;
      const tell = (branch: string | null): void => this.#push('branches.changed', { folder, branch });
      this.#watches.set(folder, new BranchWatch(folder, this.#core.git, tell));
    }
  }

  /** All that can be refused is refused first, so that a mistake leaves no branch or pane behind. */
  async #start({ branch, prompt, ...spec }: CheckedRequest<'agents.start'>): Promise<AgentView> {
    const { agents, worktrees, queues } = this.#core;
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
}

/** Whether a pane without an agent holds more than a shell at its prompt. */
function isRunningSomething({ isOwnShell, terminal }: Pane): boolean {
  const group = terminal.foregroundGroup();
  return group !== null && (!isOwnShell || group !== terminal.pid);
}
