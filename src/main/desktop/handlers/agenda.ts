/** The window's door onto each pane's queue, reminders and mail. */
import { OPERATOR } from '../../../shared/mail.ts';
import type { Services } from '../../orchestration/services.ts';
import { WINDOW } from '../../rights/caller.ts';
import type { HandlersOf } from '../requests.ts';

const BY_HAND = { source: 'queue', caller: WINDOW } as const;

export function agendaHandlers(core: Services): HandlersOf<'agenda' | 'queue' | 'reminders' | 'mail'> {
  const { agents, queues, reminders, mail, notifier } = core;
  return {
    'agenda.get': ({ agent }) => {
      const pane = agents.get(agent);
      const [inbox, yours] = [mail.list(pane.id), mail.list(OPERATOR)];
      return { reminders: reminders.list(pane), notifier: notifier.of(pane), inbox, yours };
    },

    'queue.add': ({ agent, prompt }) => void queues.of(agent).add({ kind: 'submit_prompt', prompt, ...BY_HAND }),
    'queue.interrupt': ({ agent }) => void queues.of(agent).add({ kind: 'interrupt', prompt: '', ...BY_HAND }),
    'queue.pause': ({ agent, paused }) => queues.of(agent).setPaused(paused),
    'queue.prompt': ({ agent, id }) => queues.of(agent).get(id).prompt,
    'queue.edit': ({ agent, id, change }) => void queues.of(agent).edit(id, change, WINDOW),
    'queue.cancel': ({ agent, id }) => void queues.of(agent).cancel(id, WINDOW),
    'queue.retry': ({ agent, id }) => void queues.of(agent).retry(id),

    'reminders.add': ({ agent, reminder }) => void reminders.add(agents.get(agent), [reminder], WINDOW),
    'reminders.pause': ({ agent, id, paused }) => void reminders.setPaused(agents.get(agent), id, paused, WINDOW),
    'reminders.delete': ({ agent, id }) => reminders.delete(agents.get(agent), id, WINDOW),

    'mail.send': (message) => void mail.send(message, WINDOW),
    'mail.read': ({ ids }) => void mail.read(OPERATOR, ids),
    'mail.notify': ({ agent, ...change }) => void notifier.set(agents.get(agent), change),
  };
}
