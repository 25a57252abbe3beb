/** Starting an agent in one step: which, where, and if wanted in a new worktree and with a first prompt. */
import { type ReactNode, useEffect, useState } from 'react';
import { findProfiles, useAgents } from '../app/agents.ts';
import { useAttempt } from '../controls/attempt.ts';
import { Choices } from '../controls/choices.tsx';
import { FolderField, LineField, TextField } from '../controls/fields.tsx';
import { submitOnEnter } from '../controls/submit-on-enter.ts';
import { currentFolder, startAgent } from '../workspaces/actions.ts';
import { shortFolder } from '../workspaces/places.ts';
import { type HeadlessChoice, HeadlessOption } from './headless-option.tsx';
import { closePalette } from './pages.ts';

export function StartForm({ profile: suggested }: { profile?: string }): ReactNode {
  const profiles = useAgents((state) => state.profiles);
  const [chosen, setChosen] = useState(suggested);
  const [folder, setFolder] = useState(() => shortFolder(currentFolder()));
  const [name, setName] = useState('');
  const [branch, setBranch] = useState('');
  const [prompt, setPrompt] = useState('');
  const [mode, setMode] = useState<HeadlessChoice>({ headless: false });
  const { attempt, busy, problem } = useAttempt();
  const found = profiles.filter(({ path }) => path);
  const missing = profiles.filter(({ path }) => !path).map(({ label }) => label);
  const profile = found.find(({ id }) => id === chosen) ?? found.find(({ is_agent }) => is_agent) ?? found[0];

  // An agent may have been installed since the last look.
  useEffect(() => void findProfiles(), []);

  const start = async (): Promise<void> => {
    await startAgent({
      profile: profile?.id,
      cwd: folder,
      name: name.trim() || undefined,
      worktree: branch.trim() ? { branch: branch.trim() } : undefined,
      prompt: profile?.is_agent && prompt.trim() ? prompt : undefined,
      ...(profile?.headless && mode.headless && { headless: true, allow_unasked_tools: mode.accepted === profile.id }),
    });
    closePalette();
  };

  return (
    <form
      className="start-form"
      onSubmit={(event) => {
        event.preventDefault();
        attempt(start);
      }}
    >
      <h2>Start an agent</h2>
      <Choices
        legend="Agent"
        choices={found.map(({ id, label }) => ({ value: id, label }))}
        chosen={profile?.id}
        onChoose={setChosen}
      />
      {missing.length > 0 && <p className="note missing">Not found on your PATH: {missing.join(', ')}</p>}
      <FolderField label="Folder" value={folder} onChange={setFolder} />
      <LineField
        label="Name"
        placeholder="Optional: what scripts and other agents call it"
        value={name}
        onChange={setName}
      />
      <LineField
        label="Worktree"
        placeholder="Optional: a new branch, checked out in a folder of its own"
        value={branch}
        onChange={setBranch}
      />
      {profile?.is_agent && (
        <TextField
          label="First prompt"
          placeholder="Optional: sent once the agent is ready"
          value={prompt}
          onChange={setPrompt}
          onKeyDown={submitOnEnter}
        />
      )}
      {profile?.headless && <HeadlessOption profile={profile} choice={mode} onChange={setMode} />}
      {problem && <p role="alert">{problem}</p>}
      <footer>
        <span className="note">{profile?.is_agent && 'Shift+Enter starts a new line in the prompt.'}</span>
        <button type="submit" className="button primary" disabled={busy || !profile}>
          Start <kbd>Enter</kbd>
        </button>
      </footer>
    </form>
  );
}
