/** Starting an agent in one step: which, where, and if wanted in a new worktree and with a first prompt. */
import { type ReactNode, useEffect, useState } from 'react';
import { findProfiles, useAgents } from '../app/agents.ts';
import { messageOf, request } from '../app/bridge.ts';
import { currentFolder, startAgent } from '../workspaces/actions.ts';
import { shortFolder } from '../workspaces/places.ts';
import { Choices } from './choices.tsx';
import { type HeadlessChoice, HeadlessOption } from './headless-option.tsx';
import { closePalette } from './pages.ts';
import { submitOnEnter } from './submit-on-enter.ts';

export function StartForm({ profile: suggested }: { profile?: string }): ReactNode {
  const profiles = useAgents((state) => state.profiles);
  const [chosen, setChosen] = useState(suggested);
  const [folder, setFolder] = useState(() => shortFolder(currentFolder()));
  const [name, setName] = useState('');
  const [branch, setBranch] = useState('');
  const [prompt, setPrompt] = useState('');
  const [mode, setMode] = useState<HeadlessChoice>({ headless: false });
  const [starting, setStarting] = useState(false);
  const [problem, setProblem] = useState<string>();
  const found = profiles.filter(({ path }) => path);
  const profile = found.find(({ id }) => id === chosen) ?? found.find(({ is_agent }) => is_agent) ?? found[0];

  // An agent may have been installed since the last look.
  useEffect(() => void findProfiles(), []);

  const start = (): void => {
    if (starting) return;
    setStarting(true);
    startAgent({
      profile: profile?.id,
      cwd: folder,
      name: name.trim() || undefined,
      branch: branch.trim() || undefined,
      prompt: profile?.is_agent && prompt.trim() ? prompt : undefined,
      ...(profile?.headless && mode.headless && { headless: true, allow_unasked_tools: mode.accepted === profile.id }),
    }).then(closePalette, (error) => {
      setProblem(messageOf(error));
      setStarting(false);
    });
  };
  const browse = async (): Promise<void> => setFolder((await request('folders.choose', { from: folder })) ?? folder);

  return (
    <form
      className="start-form"
      onSubmit={(event) => {
        event.preventDefault();
        start();
      }}
    >
      <h2>Start an agent</h2>
      <Choices
        legend="Agent"
        choices={profiles.map(({ id, label, path }) => ({
          value: id,
          label: path ? label : `${label} (not found)`,
          disabled: !path,
        }))}
        chosen={profile?.id}
        onChoose={setChosen}
      />
      <div className="field">
        <label htmlFor="folder">Folder</label>
        <input id="folder" type="text" required value={folder} onChange={({ target }) => setFolder(target.value)} />
        <button type="button" className="button" onClick={browse}>
          Browse…
        </button>
      </div>
      <label className="field">
        <span>Name</span>
        <input
          type="text"
          placeholder="Optional: what scripts and other agents call it"
          value={name}
          onChange={({ target }) => setName(target.value)}
        />
      </label>
      <label className="field">
        <span>Worktree</span>
        <input
          type="text"
          placeholder="Optional: a new branch, checked out in a folder of its own"
          value={branch}
          onChange={({ target }) => setBranch(target.value)}
        />
      </label>
      {profile?.is_agent && (
        <label className="field">
          <span>First prompt</span>
          <textarea
            placeholder="Optional: sent once the agent is ready"
            value={prompt}
            onChange={({ target }) => setPrompt(target.value)}
            onKeyDown={submitOnEnter}
          />
        </label>
      )}
      {profile?.headless && <HeadlessOption profile={profile} choice={mode} onChange={setMode} />}
      {problem && <p role="alert">{problem}</p>}
      <footer>
        <span className="note">{profile?.is_agent && 'Shift+Enter starts a new line in the prompt.'}</span>
        <button type="submit" className="button primary" disabled={starting || !profile}>
          Start <kbd>Enter</kbd>
        </button>
      </footer>
    </form>
  );
}
