/** The palette's page of closed panes. */
import { Command as Menu } from 'cmdk';
import { type ReactNode, useState } from 'react';
import type { ClosedPane } from '../../shared/history.ts';
import { useSettings } from '../app/settings.ts';
import { useAttempt } from '../controls/attempt.ts';
import { search } from '../palette/search.ts';
import { shortFolder } from '../workspaces/places.ts';
import { reopen } from './actions.ts';
import { Byline } from './byline.tsx';
import { useHistory } from './store.ts';
import { When } from './when.tsx';

const LABEL = 'Reopen a closed pane';

export function ClosedList(): ReactNode {
  const [query, setQuery] = useState('');
  const closed = useHistory((history) => history.closed);
  const isOn = useSettings(({ history }) => history.enabled);
  const { attempt, problem } = useAttempt();
  const items = closed.map((pane) => ({ id: pane.id, group: LABEL, title: pane.name, detail: detailOf(pane), pane }));
  const none = isOn ? 'No pane has been closed.' : 'The history is switched off in the settings.';

  return (
    <Menu label={LABEL} className="past" shouldFilter={false} loop>
      <Menu.Input data-autofocus placeholder={`${LABEL}…`} value={query} onValueChange={setQuery} />
      <Menu.List>
        <Menu.Empty>{closed.length > 0 ? 'Nothing matches.' : none}</Menu.Empty>
        {search(items, query, [])
          .flatMap(({ rows }) => rows)
          .map(({ item: { pane } }) => (
            <Menu.Item key={pane.id} value={pane.id} onSelect={() => attempt(() => reopen(pane.id))}>
              <Byline pane={pane} />
              <When time={pane.closed_at} />
              {pane.title && <p>{pane.title}</p>}
            </Menu.Item>
          ))}
      </Menu.List>
      {problem && <p role="alert">{problem}</p>}
    </Menu>
  );
}

function detailOf({ title, label, cwd }: ClosedPane): string {
  return [label, shortFolder(cwd), title].join(' ');
}
