/** What a pane may start. An agent must not gain, through another that it starts, what it would have had to ask for. */
import { realpathSync } from 'node:fs';
import { join, sep } from 'node:path';
import type { AgentSpec } from '../../shared/agents.ts';
import { Refusal } from '../../shared/refusal.ts';
import type { Settings } from '../../shared/settings.ts';
import type { Plan } from './starter.ts';

/** A command, its flags or its environment could switch an agent's permission checks off. */
export function refuseChosenCommand({ command, env, allow_unasked_tools }: AgentSpec): void {
  if (!command && !env && !allow_unasked_tools) return;
  throw new Refusal(
    'forbidden',
    "A pane's token may start an agent by profile, but not choose its command or environment, or let its tools run unasked.",
  );
}

export function refuseUnaskedTools({ provider: { id, label, runsToolsUnasked } }: Plan, { agents }: Settings): void {
  if (!runsToolsUnasked || agents[id]?.panes_may_start) return;
  throw new Refusal(
    'forbidden',
    `${label} runs its tools without asking, so a pane may start it only if the settings have agents.${id}.panes_may_start.`,
  );
}

/** Agents read their own folder without asking, and some write there. This one has the settings and everybody's mail. */
export function refuseDataFolder({ cwd, failure }: Plan, dataDir: string): void {
  if (failure) return;
  const [folder, data] = [realpathSync(cwd), realpathSync(dataDir)];
  if (!(folder + sep).startsWith(data + sep) || folder.startsWith(join(data, 'worktrees', sep))) return;
  throw new Refusal('forbidden', "A pane may not start an agent in Interlock's data folder.");
}
