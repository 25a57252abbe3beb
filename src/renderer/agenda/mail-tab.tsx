import { type ReactNode, useState } from 'react';
import type { AgentView } from '../../shared/agents.ts';
import { hostOf, withoutHost } from '../../shared/host-names.ts';
import type { MessageView, PaneMail } from '../../shared/mail.ts';
import { act } from '../app/act.ts';
import { at } from '../app/bridge.ts';
import { Compose } from './compose.tsx';
import { headline, shortTime } from './wording.ts';

export function MailTab({ agent, notifier, inbox, yours }: PaneMail & { agent: AgentView }): ReactNode {
  const [subject, setSubject] = useState('');
  const host = hostOf(agent.id);
  const send = async (body: string): Promise<void> => {
    await at(host).call('mail.send', { to: withoutHost(agent.id), subject: subject.trim() || headline(body), body });
    setSubject('');
  };

  return (
    <>
      <label className="agenda-state">
        <span>Wake {agent.title} for new mail</span>
        <input
          type="checkbox"
          checked={notifier.enabled}
          onChange={({ target }) => act('notifier.set', { agent: agent.id, enabled: target.checked })}
        />
      </label>
      <div className="agenda-list">
        {inbox.length + yours.length === 0 && <p className="note">No mail.</p>}
        <Messages heading="To you" messages={yours} onOpen={(id) => act('mail.read', { ids: [id] }, host)} />
        {/* Looking at the agent's mail is not the agent reading it. */}
        <Messages heading={`To ${agent.title}`} messages={inbox} />
      </div>
      <Compose label={`Write to ${agent.title}`} verb="Send" keptAs={`mail ${agent.id}`} submit={send}>
        <input
          type="text"
          aria-label="Subject"
          placeholder="Subject (optional)"
          maxLength={200}
          value={subject}
          onChange={({ target }) => setSubject(target.value)}
        />
      </Compose>
    </>
  );
}

interface MessagesProps {
  heading: string;
  messages: MessageView[];
  onOpen?(id: string): void;
}

function Messages({ heading, messages, onOpen }: MessagesProps): ReactNode {
  if (messages.length === 0) return null;
  return (
    <>
      <h3>{heading}</h3>
      <ul aria-label={heading}>
        {messages.toReversed().map(({ id, from, from_role, subject, body, sent_at, read }) => (
          <li key={id} data-read={read}>
            <details onToggle={() => !read && onOpen?.(id)}>
              <summary>
                <strong>{subject || 'No subject'}</strong>
                <span className="note">
                  From {from_role === 'agent' ? `the agent ${from}` : 'you'} · {shortTime(sent_at)}
                  {!read && ' · unread'}
                </span>
              </summary>
              <p>{body}</p>
            </details>
          </li>
        ))}
      </ul>
    </>
  );
}
