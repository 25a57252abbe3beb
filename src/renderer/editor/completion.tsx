/** The list of files that follows an `@` as it is typed. The keyboard stays in the text. */
import fuzzysort from 'fuzzysort';
import { File, Folder } from 'lucide-react';
import {
  type AriaAttributes,
  type KeyboardEvent,
  type ReactNode,
  type RefObject,
  useEffect,
  useId,
  useState,
} from 'react';
import { lastMention, type MentionStyle, mentionOf } from '../../shared/mentions.ts';
import { messageOf, request } from '../app/bridge.ts';
import { emphasise } from '../controls/emphasise.tsx';
import { insert } from './insert.ts';
import { Popup } from './popup.tsx';

interface Found {
  readonly query: string;
  readonly paths: readonly string[];
  readonly problem?: string;
}

interface Completion {
  readonly isOpen: boolean;
  /** Opens, narrows or closes the list, by what is before the caret. */
  follow(): void;
  close(): void;
  /** Says whether the key was the list's. */
  takeKey(event: KeyboardEvent): boolean;
  readonly aria: AriaAttributes;
  readonly list: ReactNode;
}

export function useCompletion(
  area: RefObject<HTMLTextAreaElement | null>,
  cwd: string,
  style: MentionStyle,
): Completion {
  const id = useId();
  const [query, setQuery] = useState<string | null>(null);
  const [found, setFound] = useState<Found | null>(null);
  const [index, setIndex] = useState(0);
  const mention = (): ReturnType<typeof lastMention> =>
    area.current && lastMention(area.current.value.slice(0, area.current.selectionStart));

  useEffect(() => {
    if (query === null) return void setFound(null);
    let isWanted = true;
    void find(cwd, query).then((answer) => {
      if (!isWanted) return;
      setFound(answer);
      setIndex(0);
    });
    return () => {
      isWanted = false;
    };
  }, [cwd, query]);

  const choose = (path: string | undefined): void => {
    if (area.current && path !== undefined) insert(area.current, `${mentionOf(path, style)} `, mention()?.start);
  };
  const shown = query === null ? null : found;
  const paths = shown?.paths ?? [];

  const takeKey = (event: KeyboardEvent): boolean => {
    if (query === null || event.nativeEvent.isComposing) return false;
    if (event.ctrlKey || event.metaKey || event.altKey || event.shiftKey) return false;
    const isCurrent = shown?.query === query;
    const step = { ArrowDown: 1, ArrowUp: paths.length - 1 }[event.key];
    if (event.key === 'Escape') setQuery(null);
    else if (step !== undefined && paths.length > 0) setIndex((index + step) % paths.length);
    else if (!['Enter', 'Tab'].includes(event.key) || (isCurrent && paths.length === 0)) return false;
    else if (isCurrent) choose(paths[index]);
    // The typing is ahead of the list, so the key takes the best match of what was typed.
    else void find(cwd, query).then(({ paths: [best] }) => mention()?.name === query && choose(best));
    return true;
  };

  const list = shown && (
    <Popup onMouseDown={(event) => event.preventDefault()}>
      {paths.length === 0 ? (
        <p role="status">{shown.problem ?? 'No file matches.'}</p>
      ) : (
        <div id={id} role="listbox" aria-label="Files">
          {paths.map((path, row) => (
            // biome-ignore lint/a11y/useFocusableInteractive lint/a11y/useKeyWithClickEvents: the text area has the keys
            <div
              key={path}
              id={`${id}-${row}`}
              role="option"
              aria-selected={row === index}
              ref={(option) => void (row === index && option?.scrollIntoView({ block: 'nearest' }))}
              onClick={() => choose(path)}
            >
              {path.endsWith('/') ? <Folder /> : <File />}
              <span>{emphasise(path, fuzzysort.single(shown.query, path)?.indexes ?? [])}</span>
            </div>
          ))}
        </div>
      )}
    </Popup>
  );

  return {
    isOpen: query !== null,
    follow: () => setQuery(mention()?.name ?? null),
    close: () => setQuery(null),
    takeKey,
    aria: paths.length > 0 ? { 'aria-controls': id, 'aria-activedescendant': `${id}-${index}` } : {},
    list,
  };
}

function find(cwd: string, query: string): Promise<Found> {
  return request('files.find', { cwd, query }).then(
    ({ paths }) => ({ query, paths }),
    (error) => ({ query, paths: [], problem: messageOf(error) }),
  );
}
