import { ArrowDown, ArrowUp, Pause, Pencil, Play, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { AgentView } from '../../shared/agents.ts';
import { queueIsHeld } from '../../shared/attention.ts';
import type { RequestChange, RequestView } from '../../shared/requests.ts';
import { act } from '../app/act.ts';
import { request } from '../app/bridge.ts';
import { complain } from '../app/toast.tsx';
import { reveal } from '../layout/dock.ts';
import { Compose } from './compose.tsx';
import { RowButton } from './row-button.tsx';
import { describeEntry } from './wording.ts';

export function QueueTab({ agent }: { agent: AgentView }): ReactNode {
  const { paused, waiting_for, needs_user, entries, failed } = agent.queue;
  const shown = failed ? [failed, ...entries] : entries;
  const waiting = entries.filter(({ state }) => state === 'accepted');
  const target = { agent: agent.id };
  // Kept here and not in its row: the entry may be sent meanwhile, and the user's changes must outlast it.
  const [editing, setEditing] = useState<{ id: string; prompt: string }>();
  const edit = (id: string): void =>
    void request('requests.get', { ...target, id }).then(({ prompt }) => setEditing({ id, prompt }), complain);
  const add = (prompt: string): Promise<unknown> =>
    request('requests.add', { ...target, kind: 'submit_prompt', payload: { prompt } });
  const save = (id: string, prompt: string): Promise<unknown> =>
    id === failed?.request_id ? add(prompt) : request('requests.edit', { ...target, id, prompt });
  const stopEditing = (): void => {
    setEditing(undefined);
    reveal(agent.id, 'agenda');
  };

  return (
    <>
      <div className="agenda-state" data-held={queueIsHeld(agent)}>
        <p role="status">{needs_user ?? paused ?? waiting_for ?? 'Prompts go one per turn, in order.'}</p>
        <button
          type="button"
          className={queueIsHeld(agent) && paused !== null ? 'button attention' : 'button'}
          onClick={() => act('queue.pause', { ...target, paused: paused === null })}
        >
          {paused === null ? 'Pause queue' : 'Resume queue'}
        </button>
      </div>
      <div className="agenda-list">
        {shown.length === 0 && <p className="note">Nothing is queued.</p>}
        <ul aria-label="Queued requests">
          {shown.map((entry) => (
            <Entry key={entry.request_id} {...target} entry={entry} waiting={waiting} onEdit={edit} />
          ))}
        </ul>
      </div>
      {editing && (
        <Compose
          key={editing.id}
          label="Edit the prompt"
          verb={editing.id === failed?.request_id ? 'Add' : 'Save'}
          initial={editing.prompt}
          submit={(prompt) => save(editing.id, prompt).then(stopEditing)}
        >
          <button type="button" className="button" onClick={stopEditing}>
            Discard changes
          </button>
        </Compose>
      )}
      <div hidden={editing !== undefined}>
        <Compose label="Queue a prompt" verb="Add" keptAs={`queue ${agent.id}`} submit={add}>
          {agent.state.turn.phase === 'active' && (
            <button
              type="button"
              className="button"
              onClick={() => act('requests.add', { ...target, kind: 'interrupt' })}
            >
              Interrupt this turn
            </button>
          )}
        </Compose>
      </div>
    </>
  );
}

interface EntryProps {
  agent: string;
  entry: RequestView;
  waiting: RequestView[];
  onEdit(id: string): void;
}

function Entry({ agent, entry, waiting, onEdit }: EntryProps): ReactNode {
  const { request_id: id, kind, state, paused, prompt, detail } = entry;
  const place = waiting.indexOf(entry);
  const change = (change: RequestChange): void => act('requests.edit', { agent, id, ...change });
  return (
    <li data-state={paused ? 'paused' : state}>
      <p className="agenda-text">{kind === 'interrupt' ? 'Interrupt the turn' : prompt || 'Erased with the history'}</p>
      {detail && <p className="note">{detail}</p>}
      <footer>
        <span className="note">{describeEntry(entry)}</span>
        {state === 'accepted' && kind === 'submit_prompt' && (
          <>
            <RowButton
              label="Move up"
              Icon={ArrowUp}
              disabled={place === 0}
              run={() => change({ position: place - 1 })}
            />
            <RowButton
              label="Move down"
              Icon={ArrowDown}
              disabled={entry === waiting.at(-1)}
              run={() => change({ position: place + 1 })}
            />
            <RowButton label="Edit" Icon={Pencil} run={() => onEdit(id)} />
            <RowButton
              label={paused ? 'Unpause' : 'Pause'}
              Icon={paused ? Play : Pause}
              run={() => change({ paused: !paused })}
            />
          </>
        )}
        {state === 'failed' && <RowButton label="Edit a copy" Icon={Pencil} run={() => onEdit(id)} />}
        {(state === 'uncertain' || state === 'failed') && (
          <button type="button" className="button" onClick={() => act('requests.retry', { agent, id })}>
            Send again
          </button>
        )}
        {(state === 'accepted' || state === 'uncertain') && (
          <RowButton label="Cancel" Icon={X} run={() => act('requests.cancel', { agent, id })} />
        )}
      </footer>
    </li>
  );
}
