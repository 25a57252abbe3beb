import { Command as Menu } from 'cmdk';
import { type ReactNode, useEffect, useState } from 'react';
import type { SavedPromptList } from '../../shared/saved-prompts.ts';
import { messageOf, request } from '../app/bridge.ts';
import { emphasise } from '../controls/emphasise.tsx';
import { Literal } from '../controls/literal.tsx';
import { search } from '../palette/search.ts';
import { shortFolder } from '../workspaces/places.ts';

const LABEL = 'Search saved prompts';
const GROUPS = { user: 'Yours', project: 'This project’s' };
const PREVIEW_LENGTH = 120;

/** Choosing a prompt only hands its text to the editor, for the user to read and send. */
export function SavedList({ cwd, onChoose }: { cwd: string; onChoose(text: string): void }): ReactNode {
  const [query, setQuery] = useState('');
  const [saved, setSaved] = useState<SavedPromptList>();
  useEffect(() => {
    request('savedPrompts.list', { cwd }).then(setSaved, (error) =>
      setSaved({ prompts: [], errors: [{ file: cwd, message: messageOf(error) }] }),
    );
  }, [cwd]);
  const items = (saved?.prompts ?? []).map(({ file, origin, name, text }) => ({
    id: file,
    group: GROUPS[origin],
    title: name,
    detail: text.slice(0, PREVIEW_LENGTH),
    text,
  }));

  return (
    <Menu label={LABEL} shouldFilter={false} loop>
      <Menu.Input placeholder={`${LABEL}…`} value={query} onValueChange={setQuery} />
      <Menu.List>
        {saved && (
          <Menu.Empty>
            {items.length > 0
              ? 'Nothing matches.'
              : 'None yet. Write a prompt and save it, or put Markdown files in the project’s .interlock/prompts.'}
          </Menu.Empty>
        )}
        {search(items, query, [])
          .flatMap(({ rows }) => rows)
          .map(({ item, matched }) => (
            <Menu.Item key={item.id} value={item.id} title={item.id} onSelect={() => onChoose(item.text)}>
              <span className="title">{emphasise(item.title, matched)}</span>
              <span className="note">{item.detail}</span>
              <small>{item.group}</small>
            </Menu.Item>
          ))}
      </Menu.List>
      {saved?.errors.map(({ file, message }) => (
        <p key={file} role="alert">
          <Literal text={`${shortFolder(file)}: ${message}`} />
        </p>
      ))}
    </Menu>
  );
}
