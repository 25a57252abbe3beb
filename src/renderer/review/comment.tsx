/** A comment under its line: one that waits, or the one that is being written. */
import { Pencil, Trash2 } from 'lucide-react';
import type { KeyboardEvent, ReactNode } from 'react';
import type { Comment } from '../../shared/review.ts';
import { complain } from '../app/toast.tsx';
import { submitOnEnter } from '../controls/submit-on-enter.ts';
import { type Commenting, type Draft, useDraftText } from './commenting.ts';

export function WaitingComment({ comment, commenting }: { comment: Comment; commenting: Commenting }): ReactNode {
  return (
    <div className="comment" data-comment={comment.id}>
      <p>{comment.text}</p>
      <button
        type="button"
        className="icon-button"
        aria-label="Edit the comment"
        onClick={() => commenting.begin(comment)}
      >
        <Pencil />
      </button>
      <DeleteButton onClick={() => commenting.remove(comment.id)} />
    </div>
  );
}

export function DeleteButton({ onClick }: { onClick(): void }): ReactNode {
  return (
    <button type="button" className="icon-button" aria-label="Delete the comment" onClick={onClick}>
      <Trash2 />
    </button>
  );
}

export function CommentBox({ draft, commenting }: { draft: Omit<Draft, 'text'>; commenting: Commenting }): ReactNode {
  const text = useDraftText(commenting.folder);
  const cancel = (inBox: Element): void => {
    returnToLine(inBox);
    commenting.cancel();
  };
  const cancelOnEscape = (event: KeyboardEvent<HTMLTextAreaElement>): void => {
    submitOnEnter(event);
    if (event.key !== 'Escape') return;
    // Left alone, the key would close the whole review.
    event.preventDefault();
    cancel(event.currentTarget);
  };
  return (
    <form
      className="comment-box"
      onSubmit={(event) => {
        event.preventDefault();
        returnToLine(event.currentTarget);
        commenting.save().catch(complain);
      }}
    >
      <textarea
        aria-label={`Comment on line ${draft.line}`}
        placeholder="What should change here?"
        ref={takeKeyboard}
        value={text}
        onChange={({ target }) => commenting.write(target.value)}
        onKeyDown={cancelOnEscape}
      />
      <div className="buttons">
        <button type="submit" className="button primary" disabled={!text.trim()}>
          {draft.id ? 'Save' : 'Add comment'} <kbd>Enter</kbd>
        </button>
        <button type="button" className="button" onClick={({ currentTarget }) => cancel(currentTarget)}>
          Cancel
        </button>
      </div>
    </form>
  );
}

/** Only after a press in its own file. The box is also drawn anew whenever that file scrolls back into view. */
function takeKeyboard(box: HTMLTextAreaElement | null): void {
  const { activeElement } = document;
  if (!box || (activeElement !== document.body && !box.closest('article')?.contains(activeElement))) return;
  box.focus({ preventScroll: true });
  box.setSelectionRange(box.value.length, box.value.length);
  if (activeElement !== document.body) box.form?.scrollIntoView({ block: 'nearest' });
}

function returnToLine(inBox: Element): void {
  inBox.closest('tr')?.previousElementSibling?.querySelector('button')?.focus();
}
