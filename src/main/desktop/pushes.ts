/** The core's changes, on their way to whichever page is open. */
import type { Push } from '../../shared/ipc.ts';
import { OPERATOR } from '../../shared/mail.ts';
import type { Pane } from '../agents/pane.ts';
import type { Services } from '../orchestration/services.ts';

/** For as long as the core runs. */
export function pushChanges(core: Services, push: Push): void {
  const { agents, reminders, mail, notifier, events, tasks, recipes, settings } = core;
  const paneChanged = (pane: Pane): void => push('agents.changed', pane.view());
  agents.on('opened', paneChanged).on('changed', paneChanged);
  agents.on('closed', ({ id }) => push('agents.closed', { agent: id }));

  const agendaChanged = (inbox: string): void => push('agenda.changed', { inbox });
  reminders.on('changed', agendaChanged);
  mail.on('changed', agendaChanged);
  notifier.on('changed', agendaChanged);
  events.on('event', (event) => {
    if (event.kind === 'mail_sent' && event.to === OPERATOR) push('mail.arrived', { from: event.from });
  });

  tasks.on('changed', (task) => push('tasks.changed', task));
  recipes.on('changed', (run) => push('runs.changed', run));
  settings.on('changed', () => push('settings.changed', settings.view));
}
