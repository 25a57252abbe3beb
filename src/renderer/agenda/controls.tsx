/** What the agenda's three tabs have in common. */
import type { LucideIcon } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useAttempt } from '../controls/attempt.ts';
import { submitOnEnter } from '../controls/submit-on-enter.ts';

interface RowButtonProps {
  label: string;
  Icon: LucideIcon;
  disabled?: boolean;
  run(): void;
}

/** One that does not apply stays focusable, so that an entry moved to the top keeps the keyboard. */
export function RowButton({ label, Icon, disabled, run }: RowButtonProps): ReactNode {
  return (
    <button
      type="button"
      className="icon-button"
      aria-label={label}
      title={label}
      aria-disabled={disabled}
      onClick={disabled ? undefined : run}
    >
      <Icon />
    </button>
  );
}

interface ComposeProps {
  label: string;
  verb: string;
  /** Text to change. With it, the field takes the keyboard at once. */
  initial?: string;
  /** What goes beside the button. */
  children?: ReactNode;
  submit(text: string): Promise<void>;
}

/** Its text goes only once it has been taken. A refusal is shown under it. */
export function Compose({ label, verb, initial, children, submit }: ComposeProps): ReactNode {
  const [text, setText] = useState(initial ?? '');
  const { attempt, busy, problem } = useAttempt();
  const isIdle = busy || text.trim() === '';

  const send = async (): Promise<void> => {
    await submit(text);
    setText((now) => (now === text ? '' : now));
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
          // Escape would close the panel, and the text would go with it.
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
