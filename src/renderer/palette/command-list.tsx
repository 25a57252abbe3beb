import { Command as Menu } from 'cmdk';
import { type ReactNode, useState } from 'react';
import { flushSync } from 'react-dom';
import { emphasise } from '../controls/emphasise.tsx';
import { useItems } from './items.tsx';
import { noteUse, useMemory } from './memory.ts';
import { closePalette } from './pages.ts';
import { type Item, search } from './search.ts';

const LABEL = 'Search commands, workspaces and panes';

export function CommandList(): ReactNode {
  const [query, setQuery] = useState('');
  const recent = useMemory((memory) => memory.recent);
  const sections = search(useItems(), query, recent);

  return (
    <Menu label={LABEL} shouldFilter={false} loop>
      <Menu.Input data-autofocus placeholder={`${LABEL}…`} value={query} onValueChange={setQuery} />
      <Menu.List>
        <Menu.Empty>Nothing matches.</Menu.Empty>
        {sections.map(({ heading, rows }) => (
          <Menu.Group key={heading} heading={heading}>
            {rows.map(({ item, matched }) => (
              <Menu.Item key={item.id} value={item.id} onSelect={() => choose(item)}>
                <item.icon />
                <span className="title">{emphasise(item.title, matched)}</span>
                <span className="note">{item.detail}</span>
                {item.mark}
                {item.shortcut && <kbd>{item.shortcut}</kbd>}
              </Menu.Item>
            ))}
          </Menu.Group>
        ))}
      </Menu.List>
    </Menu>
  );
}

function choose(item: Item): void {
  // The keyboard is back in its pane before the command runs.
  flushSync(closePalette);
  noteUse(item.id);
  item.run();
}
