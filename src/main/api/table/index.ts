/** Everything that the core can be asked. To add an operation or a stream, add its entry to one of these parts. */

import { AGENTS } from './agents.ts';
import { ATTENTION } from './attention.ts';
import { CORE } from './core.ts';
import { EDITOR } from './editor.ts';
import { EVENTS } from './events.ts';
import { HISTORY } from './history.ts';
import { HOOKS } from './hooks.ts';
import { HOSTS } from './hosts.ts';
import { MAIL } from './mail.ts';
import { OVERVIEW } from './overview.ts';
import { PROMPTS } from './prompts.ts';
import { QUEUE } from './queue.ts';
import { RECIPES } from './recipes.ts';
import { REVIEWS } from './reviews.ts';
import { TASKS } from './tasks.ts';
import { TERMINALS } from './terminals.ts';
import { WAITS } from './waits.ts';
import { WORKSPACE } from './workspace.ts';
import { WORKTREES } from './worktrees.ts';
import { WRITING } from './writing.ts';

export const TABLE = {
  ...AGENTS,
  ...PROMPTS,
  ...OVERVIEW,
  ...WAITS,
  ...QUEUE,
  ...MAIL,
  ...TASKS,
  ...WORKTREES,
  ...REVIEWS,
  ...RECIPES,
  ...HISTORY,
  ...EVENTS,
  ...ATTENTION,
  ...TERMINALS,
  ...EDITOR,
  ...WORKSPACE,
  ...WRITING,
  ...HOSTS,
  ...HOOKS,
  ...CORE,
};

export type Table = typeof TABLE;
