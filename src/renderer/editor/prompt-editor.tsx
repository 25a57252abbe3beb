/**
 * A box to write a prompt in, with `@` files, pictures and saved prompts. Its value is the whole prompt, with its
 * pictures' paths on the last lines, so its owner keeps and sends one string. It never sends anything itself.
 */
import { AtSign, Bookmark, BookmarkPlus, Paperclip } from 'lucide-react';
import { type ComponentProps, type KeyboardEvent, type ReactNode, useLayoutEffect, useRef, useState } from 'react';
import { create } from 'zustand';
import { joinPictures, splitPictures } from '../../shared/attachments.ts';
import { hostOf } from '../../shared/host-names.ts';
import { mentionOf } from '../../shared/mentions.ts';
import { messageOf, platform, tell } from '../app/bridge.ts';
import { useProfiles } from '../app/profiles.ts';
import { commandFor } from '../app/shortcuts.ts';
import { shortFolder } from '../workspaces/places.ts';
import { useCompletion } from './completion.tsx';
import { attach, dragsFiles, filesOf } from './files.ts';
import { insertWord } from './insert.ts';
import { Picture } from './picture.tsx';
import { Popup } from './popup.tsx';
import { SavePrompt } from './save-prompt.tsx';
import { SavedList } from './saved-list.tsx';

type Panel = 'saved' | 'save';

const PANEL_KEYS: Record<string, Panel> = { '/': 'saved', s: 'save' };
const MODIFIER = platform === 'darwin' ? '⌘' : 'Ctrl+';

const useAttachments = create(() => 0);

/** While this is so, a prompt that was sent would go without a picture that the user has just given it. */
export function useIsAttaching(): boolean {
  return useAttachments((underWay) => underWay > 0);
}

interface PromptEditorProps extends Omit<ComponentProps<'textarea'>, 'value' | 'onChange' | 'ref'> {
  label: string;
  value: string;
  onChange(value: string): void;
  /** The agent that it is for, whose folder has the files and the project's prompts. */
  recipient: { cwd: string; profile: string };
  /** Some of those who get it are on another machine. */
  isForAfar?: boolean;
}

/** `onKeyDown` hears only the keys that the editor has no use for. */
export function PromptEditor({
  label,
  value,
  onChange,
  recipient,
  isForAfar = hostOf(recipient.cwd) !== '',
  onKeyDown,
  ...textarea
}: PromptEditorProps): ReactNode {
  const { cwd } = recipient;
  const { readOnly } = textarea;
  const profile = useProfiles(hostOf(cwd)).find(({ id }) => id === recipient.profile);
  const style = profile?.mention_style ?? 'quoted';
  const { text, pictures } = splitPictures(value);
  const area = useRef<HTMLTextAreaElement>(null);
  const chooser = useRef<HTMLInputElement>(null);
  const completion = useCompletion(area, cwd, style);
  const [panel, setPanel] = useState<Panel | null>(null);
  const [notice, setNotice] = useState<{ role: 'status' | 'alert'; text: string }>();
  // The user goes on typing while a picture is being kept.
  const latest = useRef({ text, pictures, onChange });
  useLayoutEffect(() => {
    latest.current = { text, pictures, onChange };
  });
  useLayoutEffect(() => area.current?.setSelectionRange(area.current.value.length, area.current.value.length), []);

  const take = async (files: File[]): Promise<void> => {
    if (readOnly) return;
    useAttachments.setState((underWay) => underWay + 1, true);
    const results = await Promise.allSettled(files.map((file) => attach(file, isForAfar)));
    const attached = results.flatMap((result) => (result.status === 'fulfilled' ? result.value : []));
    const problems = results.flatMap((result) => (result.status === 'rejected' ? messageOf(result.reason) : []));
    const { added = [], named = [] } = Object.groupBy(attached, ({ is_picture }) => (is_picture ? 'added' : 'named'));
    const mentions = named.map(({ path }) => `${mentionOf(relativeTo(cwd, path), style)} `).join('');
    if (area.current && mentions) insertWord(area.current, mentions);
    const now = latest.current;
    const all = [...new Set([...now.pictures, ...added.map(({ path }) => path)])];
    if (added.length > 0) now.onChange(joinPictures({ text: area.current?.value ?? now.text, pictures: all }));
    setNotice(problems.length > 0 ? { role: 'alert', text: problems.join(' ') } : undefined);
    area.current?.focus();
    useAttachments.setState((underWay) => underWay - 1, true);
  };

  const open = (wanted: Panel): void => {
    if (readOnly) return;
    if (wanted === 'saved' || text.trim() !== '') setPanel(wanted);
    else setNotice({ role: 'status', text: 'Write the prompt first, and then save it.' });
  };
  const closePanel = (): void => {
    setPanel(null);
    area.current?.focus();
  };

  const onKey = (event: KeyboardEvent<HTMLTextAreaElement>): void => {
    const isChord = (platform === 'darwin' ? event.metaKey : event.ctrlKey) && !event.altKey;
    const wanted = isChord ? PANEL_KEYS[event.key] : undefined;
    // An Enter that is still held down from choosing a file or a saved prompt must not send it.
    const isHeldEnter = event.key === 'Enter' && event.repeat && !event.shiftKey;
    // The browser takes a terminal's Ctrl+Shift+V for "paste only text", and would pass over a picture in silence.
    const isTerminalPaste = event.shiftKey && commandFor(event.nativeEvent) === 'paste';
    if (wanted) open(wanted);
    else if (isTerminalPaste) tell('clipboard.paste', {});
    else if (!isHeldEnter && !completion.takeKey(event)) return void onKeyDown?.(event);
    event.preventDefault();
    event.stopPropagation();
  };

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the Attach button does by keyboard what a drop does
    <div
      className="prompt-editor"
      onDragOver={(event) => dragsFiles(event) && event.preventDefault()}
      onDrop={(event) => {
        if (!dragsFiles(event)) return;
        event.preventDefault();
        void take([...event.dataTransfer.files]);
      }}
    >
      <textarea
        {...textarea}
        {...completion.aria}
        ref={area}
        aria-label={label}
        aria-autocomplete="list"
        value={text}
        onChange={({ target }) => {
          onChange(joinPictures({ text: target.value, pictures }));
          setNotice(undefined);
          // To a shell, `@` means nothing.
          if (profile?.is_agent) completion.follow();
        }}
        onSelect={() => completion.isOpen && completion.follow()}
        onBlur={completion.close}
        onKeyDown={onKey}
        onPaste={(event) => {
          const files = filesOf(event.clipboardData);
          if (files.length === 0) return;
          event.preventDefault();
          void take(files);
        }}
      />
      {pictures.length > 0 && (
        <ul aria-label="Pictures">
          {[...new Set(pictures)].map((path) => {
            const remove = (): void => {
              onChange(joinPictures({ text, pictures: pictures.filter((other) => other !== path) }));
              area.current?.focus();
            };
            return <Picture key={path} path={path} onRemove={readOnly ? undefined : remove} />;
          })}
        </ul>
      )}
      <div className="editor-tools">
        <button type="button" onClick={() => area.current && insertWord(area.current, '@')}>
          <AtSign /> File
        </button>
        <button type="button" title="Or paste or drop one" onClick={() => chooser.current?.click()}>
          <Paperclip /> Attach
        </button>
        <button type="button" onClick={() => open('saved')}>
          <Bookmark /> Saved prompts <kbd>{MODIFIER}/</kbd>
        </button>
        <button type="button" onClick={() => open('save')}>
          <BookmarkPlus /> Save <kbd>{MODIFIER}S</kbd>
        </button>
        <input
          ref={chooser}
          type="file"
          hidden
          multiple
          onChange={({ target }) => {
            void take([...(target.files ?? [])]);
            target.value = '';
          }}
        />
      </div>
      {notice && <p role={notice.role}>{notice.text}</p>}
      {completion.list}
      {panel && (
        <Popup
          key={panel}
          tabIndex={-1}
          onBlur={({ currentTarget, relatedTarget }) => currentTarget.contains(relatedTarget) || setPanel(null)}
          onKeyDown={(event) => {
            // No key in here may send the prompt, or close what is around the editor.
            event.stopPropagation();
            if (event.key !== 'Escape') return;
            event.preventDefault();
            closePanel();
          }}
        >
          {panel === 'saved' ? (
            <SavedList
              cwd={cwd}
              onChoose={(saved) => {
                closePanel();
                if (area.current) insertWord(area.current, saved);
                completion.close();
              }}
            />
          ) : (
            <SavePrompt
              text={text}
              cwd={cwd}
              onSaved={({ file }) => {
                closePanel();
                setNotice({ role: 'status', text: `Saved as ${shortFolder(file)}` });
              }}
            />
          )}
        </Popup>
      )}
    </div>
  );
}

/** So that the name also holds in a worktree of the folder. */
function relativeTo(folder: string, path: string): string {
  const [start, whole] = [`${shortFolder(folder).replace(/\/$/, '')}/`, shortFolder(path)];
  return whole.startsWith(start) ? whole.slice(start.length) : path;
}
