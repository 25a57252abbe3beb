import type { ReactNode } from 'react';
import { chordLabelOf } from './keys.ts';

interface WordsFieldProps {
  label: string;
  value: string;
  onChange(value: string): void;
  /** Enter was pressed after some text. Shift+Enter starts a new line. */
  onEnter(): void;
}

/** The user's own words: a message with an answer, or an answer to a question. */
export function WordsField({ label, value, onChange, onEnter }: WordsFieldProps): ReactNode {
  return (
    <div className="words">
      <textarea
        rows={1}
        aria-label={label}
        placeholder={label}
        value={value}
        onChange={({ target }) => onChange(target.value)}
        onKeyDown={(event) => {
          if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
          event.preventDefault();
          event.stopPropagation();
          if (!event.repeat && value.trim()) onEnter();
        }}
      />
      <kbd className="field-key" aria-hidden>
        {value.trim() ? 'Enter' : chordLabelOf('write')}
      </kbd>
    </div>
  );
}
