import { isOver } from '../../shared/recipes.ts';
import { isFinal } from '../../shared/tasks.ts';
import type { Registry } from '../agents/registry.ts';
import type { Queues } from '../orchestration/queue/queues.ts';
import type { Recipes } from '../orchestration/recipes/recipes.ts';
import type { Reminders } from '../orchestration/reminders.ts';
import type { Tasks } from '../orchestration/tasks/tasks.ts';
import type { Outbox } from './outbox.ts';
import type { ReplyDrafts } from './reply-drafts.ts';

interface Holders {
  readonly agents: Registry;
  readonly outbox: Outbox;
  readonly queues: Queues;
  readonly recipes: Recipes;
  readonly reminders: Reminders;
  readonly replyDrafts: ReplyDrafts;
  readonly tasks: Tasks;
}

/** Every text that may still be sent. A request that has failed counts, since it can be retried. */
export function waitingTexts({ agents, outbox, queues, recipes, reminders, replyDrafts, tasks }: Holders): string[] {
  const prompts = agents
    .list()
    .flatMap((pane) => [
      ...queues.of(pane.id).requests.filter(({ state }) => state !== 'completed' && state !== 'canceled'),
      ...reminders.list(pane),
    ]);
  return [
    outbox.text,
    ...replyDrafts.texts,
    ...prompts.map(({ prompt }) => prompt),
    ...tasks.list().flatMap((task) => (isFinal(task) ? [] : task.objective)),
    ...recipes.runs().flatMap((run) => (isOver(run) ? [] : run.inputs.map(({ value }) => value))),
  ];
}
