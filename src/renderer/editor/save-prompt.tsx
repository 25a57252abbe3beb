import { type ReactNode, useState } from 'react';
import { Refusal } from '../../shared/refusal.ts';
import type { PromptOrigin, SavedPrompt } from '../../shared/saved-prompts.ts';
import { request } from '../app/bridge.ts';
import { useAttempt } from '../controls/attempt.ts';
import { Choices } from '../controls/choices.tsx';
import { LineField } from '../controls/fields.tsx';

const ORIGINS: { value: PromptOrigin; label: string }[] = [
  { value: 'user', label: 'Me, in every folder' },
  { value: 'project', label: 'This project' },
];

interface SavePromptProps {
  text: string;
  cwd: string;
  onSaved(saved: SavedPrompt): void;
}

/** It is no form of its own, since the editor is usually inside one. */
export function SavePrompt({ text, cwd, onSaved }: SavePromptProps): ReactNode {
  const [name, setName] = useState('');
  const [origin, setOrigin] = useState<PromptOrigin>('user');
  const [taken, setTaken] = useState<{ name: string; origin: PromptOrigin }>();
  const { attempt, busy, problem } = useAttempt();
  const isTaken = taken?.name === name && taken.origin === origin;
  const isIdle = busy || name.trim() === '';

  const save = (replace: boolean): void => {
    if (isIdle) return;
    attempt(() =>
      request('savedPrompts.save', { name, text, origin, cwd, replace }).then(onSaved, (error) => {
        setTaken(error instanceof Refusal && error.code === 'conflict' ? { name, origin } : undefined);
        throw error;
      }),
    );
  };

  return (
    <fieldset
      className="save-prompt"
      aria-label="Save this prompt"
      onKeyDown={(event) => {
        if (event.key !== 'Enter' || event.nativeEvent.isComposing || event.target instanceof HTMLButtonElement) return;
        event.preventDefault();
        // Only the button replaces a prompt, so that a second Enter cannot.
        save(false);
      }}
    >
      <LineField label="Save as" placeholder="A short name" value={name} onChange={setName} />
      <Choices<PromptOrigin> legend="For" choices={ORIGINS} chosen={origin} onChoose={setOrigin} />
      {problem && (!taken || isTaken) && <p role="alert">{problem}</p>}
      <button type="button" className="button primary" aria-disabled={isIdle} onClick={() => save(isTaken)}>
        {isTaken ? 'Replace it' : 'Save'}
      </button>
    </fieldset>
  );
}
