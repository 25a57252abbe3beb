/** Starting an agent in one step: which, where, and if wanted in a new worktree and with a first prompt. */
import { type ReactNode, useEffect, useState } from 'react';
import type { PermissionMode } from '../../shared/agents.ts';
import { describeMistake } from '../../shared/declared.ts';
import { hostOf } from '../../shared/host-names.ts';
import { request } from '../app/bridge.ts';
import { findProfiles, useProfileMistakes, useProfiles } from '../app/profiles.ts';
import { useAttempt } from '../controls/attempt.ts';
import { Choices } from '../controls/choices.tsx';
import { LineField } from '../controls/fields.tsx';
import { submitOnEnter } from '../controls/submit-on-enter.ts';
import { PromptEditor, useIsAttaching } from '../editor/prompt-editor.tsx';
import { currentFolder, startAgent } from '../workspaces/actions.ts';
import { FolderField, MachineField } from '../workspaces/folder-field.tsx';
import { shortFolder } from '../workspaces/places.ts';
import { outsideWorktrees } from '../worktrees/store.ts';
import { type HeadlessChoice, HeadlessOption } from './headless-option.tsx';
import { closePalette } from './pages.ts';
import { ModelField, PermissionsField } from './start-options.tsx';
import { IN_THE_FOLDER, WorktreeFields, worktreeFor } from './worktree-fields.tsx';

/** What was chosen for one agent never carries over to another. */
interface Tuning {
  profile?: string;
  model: string;
  permissions?: PermissionMode;
}

const UNTUNED: Tuning = { model: '' };

export function StartForm({ profile: suggested, cwd }: { profile?: string; cwd?: string }): ReactNode {
  const [chosen, setChosen] = useState(suggested);
  const [here] = useState(() => cwd ?? currentFolder());
  const [typedFolder, setFolder] = useState<string>();
  const [name, setName] = useState('');
  const [workplace, setWorkplace] = useState(IN_THE_FOLDER);
  // A second agent can join a worktree. A new worktree made from that one would later merge into its branch.
  const folder = typedFolder ?? shortFolder(worktreeFor(workplace) ? outsideWorktrees(here) : here);
  const host = hostOf(folder);
  const profiles = useProfiles(host);
  const [mistake] = useProfileMistakes(host);
  const [prompt, setPrompt] = useState('');
  const [mode, setMode] = useState<HeadlessChoice>({ headless: false });
  const [tuning, setTuning] = useState(UNTUNED);
  const isAttaching = useIsAttaching();
  const { attempt, busy, problem } = useAttempt();
  const found = profiles.filter(({ path }) => path);
  const missing = profiles.filter(({ path }) => !path).map(({ label }) => label);
  const profile = found.find(({ id }) => id === chosen) ?? found.find(({ is_agent }) => is_agent) ?? found[0];
  const tuned = tuning.profile === profile?.id ? tuning : UNTUNED;
  const tune = (change: Partial<Tuning>): void => setTuning({ ...tuned, ...change, profile: profile?.id });
  const neverAsks = mode.headless && profile?.headless === 'runs_tools_unasked';
  const permissions = neverAsks ? undefined : tuned.permissions;

  useEffect(() => findProfiles(host), [host]);

  const start = async (): Promise<void> => {
    const text = profile?.is_agent && prompt.trim() ? prompt : undefined;
    await startAgent({
      profile: profile?.id,
      cwd: folder,
      name: name.trim() || undefined,
      model: tuned.model.trim() || undefined,
      permission_mode: permissions,
      worktree: worktreeFor(workplace),
      prompt: text && host ? (await request('hosts.carry', { host, text })).text : text,
      ...(profile?.headless && mode.headless && { headless: true, allow_unasked_tools: mode.accepted === profile.id }),
    });
    closePalette();
  };

  return (
    <form
      className="start-form"
      onSubmit={(event) => {
        event.preventDefault();
        if (!isAttaching) attempt(start);
      }}
    >
      <h2>Start an agent</h2>
      <MachineField value={folder} onChange={setFolder} />
      <Choices
        legend="Agent"
        choices={found.map(({ id, label }) => ({ value: id, label }))}
        chosen={profile?.id}
        onChoose={(id) => {
          setChosen(id);
          setTuning(UNTUNED);
        }}
      />
      {missing.length > 0 && (
        <p className="note missing">
          Not found on {host || 'your PATH'}: {missing.join(', ')}
        </p>
      )}
      {mistake && <p className="note missing">{describeMistake({ ...mistake, file: shortFolder(mistake.file) })}</p>}
      {profile?.start_options && (
        <ModelField options={profile.start_options} value={tuned.model} onChange={(model) => tune({ model })} />
      )}
      {profile?.start_options && !neverAsks && (
        <PermissionsField
          options={profile.start_options}
          value={permissions}
          onChange={(permissions) => tune({ permissions })}
        />
      )}
      <FolderField value={folder} onChange={setFolder} />
      <LineField
        label="Name"
        placeholder="Optional: what scripts and other agents call it"
        value={name}
        onChange={setName}
      />
      <WorktreeFields value={workplace} onChange={setWorkplace} />
      {profile?.is_agent && (
        <div className="field">
          <span>First prompt</span>
          <PromptEditor
            label="First prompt"
            recipient={{ cwd: folder, profile: profile.id }}
            placeholder="Optional: sent once the agent is ready"
            value={prompt}
            onChange={setPrompt}
            onKeyDown={submitOnEnter}
          />
        </div>
      )}
      {profile?.headless && <HeadlessOption profile={profile} choice={mode} onChange={setMode} />}
      {problem && <p role="alert">{problem}</p>}
      <footer>
        <span className="note">{profile?.is_agent && 'Shift+Enter starts a new line in the prompt.'}</span>
        <button type="submit" className="button primary" disabled={busy || isAttaching || !profile}>
          {permissions === 'skip' ? 'Start with no permission checks' : 'Start'} <kbd>Enter</kbd>
        </button>
      </footer>
    </form>
  );
}
