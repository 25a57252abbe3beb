import { type ReactNode, useId } from 'react';
import { create } from 'zustand';
import { useAttempt } from '../controls/attempt.ts';
import { submitOnEnter } from '../controls/submit-on-enter.ts';

/** Outlasts the panel, which goes whenever its pane leaves the screen. */
const useTexts = create<Record<string, string>>(() => ({}));

interface ComposeProps {
  label: string;
  verb: string;
  /** Where unsent text is found again. Without it, the text goes with the field. */
  keptAs?: string;
  /** Text to change. With it, the field takes the keyboard at once. */
  initial?: string;
  /** What goes beside the button. */
  children?: ReactNode;
  submit(text: string): Promise<unknown>;
}

/** Its text goes only once it has been taken. A refusal is shown under it. */
export function Compose({ label, verb, keptAs, initial, children, submit }: ComposeProps): ReactNode {
  const own = useId();
  const key = keptAs ?? own;
  const text = useTexts((texts) => texts[key] ?? initial ?? '');
  const setText = (text: string): void => useTexts.setState({ [key]: text });
  const { attempt, busy, problem } = useAttempt();
  const isIdle = busy || text.trim() === '';

  const send = async (): Promise<void> => {
    await submit(text);
    if (useTexts.getState()[key] === text) setText('');
  };

  return (
    <form
      className="agenda-compose"
      onSubmit={(event) => {
        event.preventDefault();
        if (!isIdle) attempt(send);
      }}
    >
      <textarea
        aria-label={label}
        placeholder={label}
        // biome-ignore lint/a11y/noAutofocus: the user has just asked to edit this text
        autoFocus={initial !== undefined}
        value={text}
        onChange={({ target }) => setText(target.value)}
        onKeyDown={(event) => {
          // Escape would close the panel in the middle of a sentence.
          if (event.key === 'Escape' && text !== '') event.stopPropagation();
          else submitOnEnter(event);
        }}
      />
      {problem && <p role="alert">{problem}</p>}
      <div>
        {children}
        <button type="submit" className="button" aria-disabled={isIdle}>
          {verb}
        </button>
      </div>
    </form>
  );
}
