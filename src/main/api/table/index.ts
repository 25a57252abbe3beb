/** Everything that the core can be asked. To add an operation or a stream, add its entry to one of these parts. */
import { AGENTS } from './agents.ts';
import { CORE } from './core.ts';
import { EDITOR } from './editor.ts';
import { EVENTS } from './events.ts';
import { HOOKS } from './hooks.ts';
import { MAIL } from './mail.ts';
import { PROMPTS } from './prompts.ts';
import { QUEUE } from './queue.ts';
import { RECIPES } from './recipes.ts';
import { TASKS } from './tasks.ts';
import { TERMINALS } from './terminals.ts';
import { WAITS } from './waits.ts';
import { WORKSPACE } from './workspace.ts';

export const TABLE = {
  ...AGENTS,
  ...PROMPTS,
  ...WAITS,
  ...QUEUE,
  ...MAIL,
  ...TASKS,
  ...RECIPES,
  ...EVENTS,
  ...TERMINALS,
  ...EDITOR,
  ...WORKSPACE,
  ...HOOKS,
  ...CORE,
};

export type Table = typeof TABLE;
