/** A name that turns into a text box in its place. */
import type { ReactNode } from 'react';
import { create } from 'zustand';
import { refocus } from '../layout/dock.ts';
import { useCovered } from '../palette/pages.ts';

/** The id of the workspace or agent that is being renamed. */
const useRenaming = create<string | null>(() => null);

export function beginRenaming(id: string): void {
  useRenaming.setState(id, true);
}

interface NameProps {
  id: string;
  name: string;
  label: string;
  onRename(name: string): void;
  /** What shows at other times. */
  children: ReactNode;
}

export function Renamable({ id, name, label, onRename, children }: NameProps): ReactNode {
  const renaming = useRenaming((renamed) => renamed === id);
  const covered = useCovered();
  if (!renaming || covered) return children;

  const finish = (text: string): void => {
    if (useRenaming.getState() !== id) return;
    useRenaming.setState(null, true);
    if (text.trim() && text.trim() !== name) onRename(text.trim());
  };
  return (
    <input
      className="rename"
      aria-label={label}
      defaultValue={name}
      maxLength={64}
      ref={takeKeyboard}
      onBlur={({ target }) => finish(target.value)}
      onClick={(event) => event.stopPropagation()}
      onKeyDownCapture={(event) => {
        // The tab around it has uses of its own for the arrows and the space bar.
        event.stopPropagation();
        if (event.nativeEvent.isComposing || !['Enter', 'Escape'].includes(event.key)) return;
        event.preventDefault();
        finish(event.key === 'Enter' ? event.currentTarget.value : name);
        refocus();
      }}
    />
  );
}

function takeKeyboard(input: HTMLInputElement | null): void {
  input?.focus();
  input?.select();
}
