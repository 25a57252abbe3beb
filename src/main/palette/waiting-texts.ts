import type { Registry } from '../agents/registry.ts';
import type { Queues } from '../orchestration/queue/queues.ts';
import type { Reminders } from '../orchestration/reminders.ts';
import type { Outbox } from './outbox.ts';

/** Every prompt that may still be sent: the draft, the reminders, and the requests that wait or can be retried. */
export function waitingTexts(outbox: Outbox, agents: Registry, queues: Queues, reminders: Reminders): string[] {
  const waiting = agents
    .list()
    .flatMap((pane) => [
      ...queues.of(pane.id).requests.filter(({ state }) => state !== 'completed' && state !== 'canceled'),
      ...reminders.list(pane),
    ]);
  return [outbox.text, ...waiting.map(({ prompt }) => prompt)];
}
