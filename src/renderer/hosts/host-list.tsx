/** The palette's page for choosing a host: a remembered one, one from the SSH config, or any that is typed. */
import { Command as Menu } from 'cmdk';
import { Server } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { HOST_NAME_RULE, isHostName } from '../../shared/host-names.ts';
import { request } from '../app/bridge.ts';
import { complain } from '../app/toast.tsx';
import { emphasise } from '../controls/emphasise.tsx';
import { search } from '../palette/search.ts';
import { connectTo } from './commands.ts';
import { HostMark } from './marks.tsx';
import { useHosts } from './store.ts';

const LABEL = 'Connect to a host';

export function HostList(): ReactNode {
  const [query, setQuery] = useState('');
  const [configured, setConfigured] = useState<string[]>([]);
  const { hosts } = useHosts();
  useEffect(() => void request('hosts.list', {}).then((found) => setConfigured(found.configured), complain), []);

  const typed = query.trim().replace(/^ssh +/, '');
  const names = [...new Set([...hosts.map(({ name }) => name), ...configured])];
  const rows = search(
    names.map((id) => ({ id, group: LABEL, title: id })),
    typed,
    [],
  ).flatMap((section) => section.rows);
  return (
    <Menu label={LABEL} shouldFilter={false} loop>
      <Menu.Input
        data-autofocus
        placeholder="Connect to a host from your SSH config, or to user@address…"
        value={query}
        onValueChange={setQuery}
      />
      <Menu.List>
        <Menu.Empty>{HOST_NAME_RULE}</Menu.Empty>
        {rows.map(({ item: { id }, matched }) => {
          const host = hosts.find(({ name }) => name === id);
          return (
            <Menu.Item key={id} value={id} onSelect={() => connectTo(id, host?.state)}>
              <Server />
              <span className="title">{emphasise(id, matched)}</span>
              <span className="note">{configured.includes(id) && 'From your SSH config'}</span>
              {host && <HostMark host={host} />}
            </Menu.Item>
          );
        })}
        {isHostName(typed) && !names.includes(typed) && (
          <Menu.Item key={typed} value={typed} onSelect={() => connectTo(typed)}>
            <Server />
            <span className="title">Connect to {typed}</span>
          </Menu.Item>
        )}
      </Menu.List>
    </Menu>
  );
}
