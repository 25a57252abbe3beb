/** Asks before work is lost. The safe answer has the keyboard, so a stray Enter loses nothing. */
import { type ReactNode, useLayoutEffect, useRef } from 'react';
import { create } from 'zustand';

interface Question {
  title: string;
  /** What would be lost, a sentence each. */
  losses: string[];
  verb: string;
}

const useQuestion = create<(Question & { settle(agreed: boolean): void }) | null>(() => null);

export function confirmLoss(question: Question): Promise<boolean> {
  useQuestion.getState()?.settle(false);
  return new Promise((settle) => useQuestion.setState({ ...question, settle }, true));
}

export function OpenQuestion(): ReactNode {
  const question = useQuestion();
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    if (question) dialog.current?.showModal();
  }, [question]);
  if (!question) return null;

  const answer = (agreed: boolean): void => {
    // Closing hands the keyboard back to where it was.
    dialog.current?.close();
    useQuestion.setState(null, true);
    question.settle(agreed);
  };
  return (
    <dialog
      ref={dialog}
      className="question"
      role="alertdialog"
      aria-label={question.title}
      onCancel={() => answer(false)}
    >
      <h2>{question.title}</h2>
      <ul>
        {question.losses.map((loss) => (
          <li key={loss}>{loss}</li>
        ))}
      </ul>
      <footer>
        <button type="button" className="button" onClick={() => answer(false)}>
          Cancel
        </button>
        <button type="button" className="button danger" onClick={() => answer(true)}>
          {question.verb}
        </button>
      </footer>
    </dialog>
  );
}
