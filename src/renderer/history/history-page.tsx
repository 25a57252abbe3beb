/** The palette's page for searching past conversations, reading one and resuming it. */

import { Command as Menu } from 'cmdk';
import { History } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { FoundConversation } from '../../shared/history.ts';
import { hostOf } from '../../shared/host-names.ts';
import { shortTitleOf } from '../../shared/titles.ts';
import { at, machines, messageOf } from '../app/bridge.ts';
import { useSettings } from '../app/settings.ts';
import { useAttempt } from '../controls/attempt.ts';
import { Literal } from '../controls/literal.tsx';
import { clearHistory, forget, resume } from './actions.ts';
import { Marked } from './marked.tsx';
import { useHistory } from './store.ts';
import { Transcript } from './transcript.tsx';
import { When } from './when.tsx';

const LABEL = 'Search past prompts and replies';
/** Searches take turns, so one waits for a pause in typing. */
const PAUSE_MS = 100;

interface Results {
  readonly query: string;
  readonly conversations: FoundConversation[];
  readonly problem?: string;
}

export function HistoryPage(): ReactNode {
  const [query, setQuery] = useState('');
  const [chosenId, choose] = useState('');
  const results = useResults(query, choose);
  const isOn = useSettings(({ history }) => history.enabled);
  const { attempt, problem = results?.problem } = useAttempt();
  const input = useRef<HTMLInputElement>(null);
  const chosen = results?.conversations.find(({ id }) => id === chosenId);

  /** The button that was pressed may go with what it erased. */
  const erase = (work: () => Promise<void>): void => attempt(() => work().finally(() => input.current?.focus()));
  const resumeIfCurrent = (conversation: FoundConversation): void => {
    if (results?.query === query) attempt(() => resume(conversation));
  };

  return (
    <div className="history">
      <Menu
        label={LABEL}
        className="past"
        shouldFilter={false}
        loop
        disablePointerSelection
        value={chosenId}
        onValueChange={choose}
        onKeyDown={({ key }) => key === 'Enter' && chosen && resumeIfCurrent(chosen)}
      >
        <Menu.Input ref={input} data-autofocus placeholder={`${LABEL}…`} value={query} onValueChange={setQuery} />
        <Menu.List label="Conversations" onMouseDown={(event) => event.preventDefault()}>
          {results?.conversations.map((each) => (
            <Menu.Item key={each.id} value={each.id} onDoubleClick={() => resumeIfCurrent(each)}>
              <Row conversation={each} />
            </Menu.Item>
          ))}
        </Menu.List>
      </Menu>
      {results && chosen && <Transcript key={chosen.id} conversation={chosen} query={results.query} />}
      {results?.conversations.length === 0 && (
        <p className="history-empty" role="status">
          <History />
          {results.query.trim() === '' ? 'There are no past conversations.' : 'Nothing matches.'}
        </p>
      )}
      {problem && <p role="alert">{problem}</p>}
      <footer>
        <button type="button" className="button" onClick={() => erase(clearHistory)}>
          Clear the history
        </button>
        <span className="note">
          {!isOn && 'The history is switched off in the settings, so nothing is added to it.'}
        </span>
        {chosen && (
          <>
            <button type="button" className="button" onClick={() => erase(() => forget(chosen))}>
              Erase this conversation
            </button>
            <button type="button" className="button primary" onClick={() => resumeIfCurrent(chosen)}>
              {chosen.agent_id ? 'Go to its pane' : 'Resume'} <kbd>Enter</kbd>
            </button>
          </>
        )}
      </footer>
    </div>
  );
}

function Row({ conversation }: { conversation: FoundConversation }): ReactNode {
  const { title, cwd, match, updated_at, agent_id } = conversation;
  const folder = cwd.split('/').findLast(Boolean) ?? cwd;
  return (
    <>
      <strong>{shortTitleOf(conversation)}</strong>
      <span className="note">
        <Literal text={folder} />
        {hostOf(cwd) && ` on ${hostOf(cwd)}`}
        {agent_id && ' · open'}
      </span>
      <When time={match?.at ?? updated_at} />
      <p>{match ? <Marked text={match.snippet} /> : title}</p>
    </>
  );
}

/** Undefined until the first have come. Each new set has its best chosen. Other machines' are added below as they come. */
function useResults(query: string, choose: (id: string) => void): Results | undefined {
  const [results, setResults] = useState<Results>();
  const erasures = useHistory((history) => history.erasures);
  useEffect(() => {
    let isWanted = true;
    const look = async (): Promise<void> => {
      const [here, ...hosts] = machines.connected.map((host) =>
        at(host)
          .call('history.list', { query })
          .catch((error: unknown) => ({ conversations: [], problem: messageOf(error) })),
      );
      let found: Results = { query, conversations: [] };
      const show = (more: Omit<Results, 'query'>): void => {
        if (!isWanted) return;
        if (found.conversations.length === 0) choose(more.conversations[0]?.id ?? '');
        found = { ...more, ...found, conversations: [...found.conversations, ...more.conversations] };
        setResults(found);
      };
      await here?.then(show);
      for (const theirs of hosts) void theirs.then(show);
    };
    const timer = setTimeout(look, query === '' ? 0 : PAUSE_MS);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [query, erasures, choose]);
  return results;
}
