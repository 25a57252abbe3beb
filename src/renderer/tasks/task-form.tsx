/** A new task. Its agent starts in the background, so the keyboard goes back to where it was. */
import { type ReactNode, useEffect, useState } from 'react';
import { hostOf } from '../../shared/host-names.ts';
import { request } from '../app/bridge.ts';
import { findProfiles, useProfiles } from '../app/profiles.ts';
import { announce } from '../app/toast.tsx';
import { useAttempt } from '../controls/attempt.ts';
import { Choices } from '../controls/choices.tsx';
import { LineField, TextField } from '../controls/fields.tsx';
import { submitOnEnter } from '../controls/submit-on-enter.ts';
import { closePalette } from '../palette/pages.ts';
import { IN_THE_FOLDER, WorktreeFields, worktreeFor } from '../palette/worktree-fields.tsx';
import { currentFolder } from '../workspaces/actions.ts';
import { FolderField, MachineField } from '../workspaces/folder-field.tsx';
import { shortFolder } from '../workspaces/places.ts';
import { outsideWorktrees } from '../worktrees/store.ts';

export function TaskForm(): ReactNode {
  const [objective, setObjective] = useState('');
  const [chosen, setChosen] = useState<string>();
  const [cwd, setCwd] = useState(() => shortFolder(outsideWorktrees(currentFolder())));
  const [name, setName] = useState('');
  const [workplace, setWorkplace] = useState(IN_THE_FOLDER);
  const { attempt, busy, problem } = useAttempt();
  const host = hostOf(cwd);
  const profiles = useProfiles(host).filter(({ is_agent, path }) => is_agent && path);
  const profile = (profiles.find(({ id }) => id === chosen) ?? profiles[0])?.id;
  useEffect(() => findProfiles(host), [host]);

  const start = async (): Promise<void> => {
    const agent = { profile, cwd, name: name.trim() || undefined };
    const task = await request('tasks.create', { objective, agent, worktree: worktreeFor(workplace) });
    if (task.state === 'failed') throw new Error(task.detail ?? 'The task could not start.');
    closePalette();
    announce(task.agent ? `Task given to ${task.agent}.` : 'The task starts when another has finished.');
  };

  return (
    <form
      className="start-form"
      onSubmit={(event) => {
        event.preventDefault();
        attempt(start);
      }}
    >
      <h2>New task</h2>
      <TextField
        label="Objective"
        data-autofocus
        required
        placeholder="What should be done?"
        value={objective}
        onChange={setObjective}
        onKeyDown={submitOnEnter}
      />
      <MachineField value={cwd} onChange={setCwd} />
      <Choices
        legend="Agent"
        choices={profiles.map(({ id, label }) => ({ value: id, label }))}
        chosen={profile}
        onChoose={setChosen}
      />
      <FolderField value={cwd} onChange={setCwd} />
      <LineField
        label="Name"
        placeholder="Optional: what scripts and other agents call it"
        value={name}
        onChange={setName}
      />
      <WorktreeFields value={workplace} onChange={setWorkplace} />
      {problem && <p role="alert">{problem}</p>}
      <footer>
        <span className="note">It runs in the background, and tells you when it needs you.</span>
        <button type="submit" className="button primary" disabled={busy || !profile}>
          Start task <kbd>Enter</kbd>
        </button>
      </footer>
    </form>
  );
}
