/** Where something new is to start: the machine, if there are several, and the folder there. */
import { type ReactNode, useEffect, useId, useState } from 'react';
import { HERE, hostOf, onHost, withoutHost } from '../../shared/host-names.ts';
import { describeOutage } from '../../shared/hosts.ts';
import { useAgents } from '../app/agents.ts';
import { request } from '../app/bridge.ts';
import { complain } from '../app/toast.tsx';
import { Choices } from '../controls/choices.tsx';
import { useHosts, useOutage } from '../hosts/store.ts';
import { shortFolder } from './places.ts';
import { useWorkspaces } from './store.ts';

interface FolderProps {
  /** With its host, if it is on one. */
  value: string;
  onChange(value: string): void;
}

/** A radio button needs a value that is not empty. No host's name has a space. */
const THIS_MACHINE = 'This machine';

export function MachineField({ value, onChange }: FolderProps): ReactNode {
  const chosen = hostOf(value);
  const hosts = useHosts((all) => all.hosts).filter(({ name, link }) => link !== null || name === chosen);
  const outage = useOutage(value);
  if (hosts.length === 0) return null;
  return (
    <>
      <Choices
        legend="Machine"
        choices={[THIS_MACHINE, ...hosts.map(({ name }) => name)].map((name) => ({ value: name, label: name }))}
        chosen={chosen || THIS_MACHINE}
        onChoose={(name) => onChange(shortFolder(usualFolderOn(name === THIS_MACHINE ? HERE : name)))}
      />
      {outage && <p className="note missing">{describeOutage(outage)} Nothing can start there until it is back.</p>}
    </>
  );
}

export function FolderField({ value, onChange }: FolderProps): ReactNode {
  const id = useId();
  const isKnown = useHosts(({ hosts }) => hosts.some(({ name }) => name === hostOf(value)));
  const host = isKnown ? hostOf(value) : HERE;
  const path = host ? withoutHost(value) : value;
  const suggestions = useSuggestions(host, path);
  const browse = (): void => {
    request('folders.choose', { from: value }).then((chosen) => onChange(chosen ?? value), complain);
  };
  return (
    <div className="field">
      <label htmlFor={id}>Folder</label>
      <input
        id={id}
        type="text"
        required
        list={host ? `${id}-folders` : undefined}
        value={path}
        onChange={({ target }) => onChange(onHost(host, target.value))}
      />
      {host ? (
        <datalist id={`${id}-folders`}>
          {suggestions.map((folder) => (
            <option key={folder} value={folder} />
          ))}
        </datalist>
      ) : (
        <button type="button" className="button" onClick={browse}>
          Browse…
        </button>
      )}
    </div>
  );
}

function usualFolderOn(host: string): string {
  const workspace = useWorkspaces.getState().workspaces.find(({ folder }) => hostOf(folder) === host);
  return workspace?.folder ?? (host ? onHost(host, '~') : useAgents.getState().folder);
}

/** The system's dialog shows only this machine, so another's folders are offered as their path is typed. */
function useSuggestions(host: string, path: string): string[] {
  const parent = path.slice(0, path.lastIndexOf('/') + 1) || '~/';
  const [found, setFound] = useState<string[]>([]);
  useEffect(() => {
    if (!host) return;
    request('folders.list', { folder: onHost(host, parent) }).then(
      ({ names }) => setFound(names.map((name) => parent + name)),
      () => setFound([]),
    );
  }, [host, parent]);
  return found;
}
