import { Pause, Play, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { AgentView } from '../../shared/agents.ts';
import type { ReminderView } from '../../shared/reminders.ts';
import { act } from '../app/act.ts';
import { request } from '../app/bridge.ts';
import { Compose } from './compose.tsx';
import { RowButton } from './row-button.tsx';
import { describeReminder, headline, UNIT_SECONDS, type Unit } from './wording.ts';

export function RemindersTab({ agent, reminders }: { agent: AgentView; reminders: ReminderView[] }): ReactNode {
  return (
    <>
      <div className="agenda-list">
        {reminders.length === 0 && <p className="note">No reminders. Each puts its prompt in the queue at its time.</p>}
        <ul aria-label="Reminders">
          {reminders.map((reminder) => (
            <Row key={reminder.reminder_id} agent={agent.id} reminder={reminder} />
          ))}
        </ul>
      </div>
      <NewReminder agent={agent.id} />
    </>
  );
}

function Row({ agent, reminder }: { agent: string; reminder: ReminderView }): ReactNode {
  const { reminder_id: id, title, prompt, paused, detail } = reminder;
  return (
    <li data-state={paused ? 'paused' : 'scheduled'}>
      {title !== headline(prompt).trim() && <strong>{title}</strong>}
      <p className="agenda-text">{prompt}</p>
      {detail && <p className="note">{detail}</p>}
      <footer>
        <span className="note">{describeReminder(reminder)}</span>
        <RowButton
          label={paused ? 'Unpause' : 'Pause'}
          Icon={paused ? Play : Pause}
          run={() => act('reminders.pause', { agent, id, paused: !paused })}
        />
        <RowButton label="Delete" Icon={Trash2} run={() => act('reminders.delete', { agent, id })} />
      </footer>
    </li>
  );
}

function NewReminder({ agent }: { agent: string }): ReactNode {
  const [mode, setMode] = useState<ReminderView['mode']>('one_off');
  const [amount, setAmount] = useState('30');
  const [unit, setUnit] = useState<Unit>('minutes');
  const add = (prompt: string): Promise<unknown> => {
    const seconds = Number(amount) * UNIT_SECONDS[unit];
    const times = { start_after_seconds: seconds, interval_seconds: mode === 'repeat' ? seconds : null };
    return request('reminders.add', { agent, reminders: [{ mode, title: headline(prompt), prompt, ...times }] });
  };

  return (
    <Compose label="A prompt for later" verb="Add" keptAs={`reminder ${agent}`} submit={add}>
      <select aria-label="How often" value={mode} onChange={({ target }) => setMode(target.value as typeof mode)}>
        <option value="one_off">In</option>
        <option value="repeat">Every</option>
      </select>
      <input
        type="number"
        aria-label="How long"
        required
        min={1}
        max={9999}
        value={amount}
        onChange={({ target }) => setAmount(target.value)}
      />
      <select aria-label="Unit" value={unit} onChange={({ target }) => setUnit(target.value as Unit)}>
        {Object.keys(UNIT_SECONDS).map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
    </Compose>
  );
}
