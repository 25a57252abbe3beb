/** The chosen conversation's prompts and replies, scrolled to its match. */
import { type ReactNode, useEffect, useLayoutEffect, useMemo, useRef, useState } from 'react';
import type { FoundConversation, PastMessage } from '../../shared/history.ts';
import { marked, termsOf } from '../../shared/words.ts';
import { request } from '../app/bridge.ts';
import { Byline } from './byline.tsx';
import { Marked } from './marked.tsx';
import { When } from './when.tsx';

const MOST_SHOWN = 40;

export function Transcript({ conversation, query }: { conversation: FoundConversation; query: string }): ReactNode {
  const { id, label, match, message_count } = conversation;
  const around = match?.id;
  const [messages, setMessages] = useState<PastMessage[]>([]);
  useEffect(() => {
    let isWanted = true;
    request('history.get', { id, around, limit: MOST_SHOWN }).then(
      (past) => isWanted && setMessages(past.messages),
      // It has just been erased, and is about to leave the list.
      () => {},
    );
    return () => {
      isWanted = false;
    };
  }, [id, around]);

  const shown = useMemo(() => {
    const terms = termsOf(query);
    return messages.map((message) => ({ ...message, text: marked(message.text, terms) }));
  }, [messages, query]);
  const list = useRef<HTMLOListElement>(null);
  useLayoutEffect(() => {
    if (shown.length === 0) return;
    const target = list.current?.querySelector('[data-match="true"] b') ?? list.current?.lastElementChild;
    target?.scrollIntoView({ block: 'center' });
  }, [shown]);

  return (
    <section className="transcript" aria-label="Conversation">
      <header>
        <Byline pane={conversation} />
        {message_count > MOST_SHOWN && <small>{`${MOST_SHOWN} of ${message_count} messages`}</small>}
      </header>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls it */}
      <ol ref={list} tabIndex={0} aria-label="Prompts and replies">
        {shown.map(({ id, role, at, text }) => (
          <li key={id} data-role={role} data-match={id === around}>
            <small>
              {role === 'prompt' ? 'Prompt' : label} · <When time={at} />
            </small>
            <p>
              <Marked text={text} />
            </p>
          </li>
        ))}
      </ol>
    </section>
  );
}
