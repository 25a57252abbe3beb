/** A pane's agenda: its queue, reminders and mail. */
import { type ReactNode, type Ref, useEffect, useState } from 'react';
import type { Agenda } from '../../shared/agenda.ts';
import type { AgentView } from '../../shared/agents.ts';
import { OPERATOR } from '../../shared/mail.ts';
import { listen, request } from '../app/bridge.ts';
import { SidePanel } from '../pane/side-panel.tsx';
import { MailTab } from './mail-tab.tsx';
import { closeAgenda, showTab, type Tab } from './open.ts';
import { QueueTab } from './queue-tab.tsx';
import { RemindersTab } from './reminders-tab.tsx';

export function AgendaPanel({ agent, tab, ref }: { agent: AgentView; tab: Tab; ref: Ref<HTMLElement> }): ReactNode {
  const agenda = useAgenda(agent.id);
  const unread = agenda && [...agenda.inbox, ...agenda.yours].filter(({ read }) => !read);
  const tabs: [Tab, number | undefined, ReactNode][] = [
    ['Queue', agent.queue.depth, <QueueTab key="queue" agent={agent} />],
    ['Reminders', agenda?.reminders.length, agenda && <RemindersTab key="reminders" agent={agent} {...agenda} />],
    ['Mail', unread?.length, agenda && <MailTab key="mail" agent={agent} {...agenda} />],
  ];
  const heading = tabs.map(([name, count]) => (
    <button key={name} type="button" aria-current={name === tab} onClick={() => showTab(agent.id, name)}>
      {name} {Boolean(count) && <small>{count}</small>}
    </button>
  ));

  return (
    <SidePanel name="Agenda" of={agent.name} heading={heading} ref={ref} onClose={() => closeAgenda(agent.id)}>
      {/* The tabs out of view stay mounted, and so keep what was typed into them. */}
      {tabs.map(([name, , content]) => (
        <div key={name} className="agenda-tab" hidden={name !== tab}>
          {content}
        </div>
      ))}
    </SidePanel>
  );
}

function useAgenda(agent: string): Agenda | undefined {
  const [agenda, setAgenda] = useState<Agenda>();
  useEffect(() => {
    const load = (): void => void request('agenda.get', { agent }).then(setAgenda, () => setAgenda(undefined));
    load();
    return listen('agenda.changed', ({ inbox }) => [agent, OPERATOR].includes(inbox) && load());
  }, [agent]);
  return agenda;
}
