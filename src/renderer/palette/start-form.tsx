import { type ReactNode, useEffect, useState } from 'react';
import { findProfiles, useAgents } from '../app/agents.ts';
import { messageOf, request } from '../app/bridge.ts';
import { startAgent } from '../pane/actions.ts';
import { Choices } from './choices.tsx';
import { closePalette } from './pages.ts';

export function StartForm({ profile: suggested }: { profile?: string }): ReactNode {
  const profiles = useAgents((state) => state.profiles);
  const [chosen, setChosen] = useState(suggested);
  const [folder, setFolder] = useState(useAgents.getState().folder);
  const [name, setName] = useState('');
  const [starting, setStarting] = useState(false);
  const [problem, setProblem] = useState<string>();
  const found = profiles.filter(({ path }) => path);
  const profile = chosen ?? (found.find(({ is_agent }) => is_agent) ?? found[0])?.id;

  // An agent may have been installed since the last look.
  useEffect(() => void findProfiles(), []);

  const start = (): void => {
    setStarting(true);
    startAgent({ profile, cwd: folder, name: name.trim() || undefined }).then(closePalette, (error) => {
      setProblem(messageOf(error));
      setStarting(false);
    });
  };
  const browse = async (): Promise<void> => setFolder((await request('folders.choose', { from: folder })) ?? folder);

  return (
    <form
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
        chosen={profile}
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
        <input type="text" placeholder="Optional" value={name} onChange={({ target }) => setName(target.value)} />
      </label>
      {problem && <p role="alert">{problem}</p>}
      <footer>
        <span className="note">Scripts and other agents reach it by its name.</span>
        <button type="submit" className="button primary" disabled={starting || !profile}>
          Start <kbd>Enter</kbd>
        </button>
      </footer>
    </form>
  );
}
