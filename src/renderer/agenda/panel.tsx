/** A pane's agenda: its queue, reminders and mail. */
import { type ReactNode, type Ref, useEffect, useState } from 'react';
import type { AgentView } from '../../shared/agents.ts';
import type { PaneMail } from '../../shared/mail.ts';
import type { ReminderView } from '../../shared/reminders.ts';
import { listen } from '../app/bridge.ts';
import { SidePanel } from '../pane/side-panel.tsx';
import { MailTab } from './mail-tab.tsx';
import { closeAgenda, showTab, type Tab } from './open.ts';
import { QueueTab } from './queue-tab.tsx';
import { RemindersTab } from './reminders-tab.tsx';

export function AgendaPanel({ agent, tab, ref }: { agent: AgentView; tab: Tab; ref: Ref<HTMLElement> }): ReactNode {
  const [reminders, setReminders] = useState<ReminderView[]>();
  const [mail, setMail] = useState<PaneMail>();
  useEffect(() => listen('reminders.follow', { agent: agent.id }, setReminders), [agent.id]);
  useEffect(() => listen('mail.follow', { agent: agent.id }, setMail), [agent.id]);
  const unread = mail && [...mail.inbox, ...mail.yours].filter(({ read }) => !read);
  const tabs: [Tab, number | undefined, ReactNode][] = [
    ['Queue', agent.queue.depth, <QueueTab key="queue" agent={agent} />],
    ['Reminders', reminders?.length, reminders && <RemindersTab key="reminders" agent={agent} reminders={reminders} />],
    ['Mail', unread?.length, mail && <MailTab key="mail" agent={agent} {...mail} />],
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
