/** A request's options, each beside what it grants. A chord answers at once. A digit only chooses, until it is confirmed. */
import { type KeyboardEvent, type ReactNode, type Ref, useId, useImperativeHandle, useState } from 'react';
import type { AnswerRequest, Decision, DecisionOption, Question } from '../../shared/decisions.ts';
import { speltLine } from '../../shared/hidden-characters.ts';
import { SEND_LABEL } from '../app/shortcuts.ts';
import { Literal } from '../controls/literal.tsx';
import { isSendKey } from '../palette/keys.ts';
import { chordAction, chordLabelOf, chordShortcutOf, isCharacter, isInTextField, type KeyTaker } from './keys.ts';
import { WordsField } from './words-field.tsx';

interface OptionsProps {
  kind: Decision['kind'];
  options: DecisionOption[];
  /** The question whose options these are, if they are a question's. */
  question: Question | undefined;
  armed: boolean;
  /** Enter or Space on a button only chooses it. */
  confirmsKeys: boolean;
  onAnswer(answer: AnswerRequest): void;
  ref: Ref<KeyTaker>;
}

export function Options({ kind, options, question, armed, confirmsKeys, onAnswer, ref }: OptionsProps): ReactNode {
  const [chosenId, choose] = useState<string>();
  const [messages, setMessages] = useState<Record<string, string>>({});
  const [ownWords, setOwnWords] = useState('');
  const domId = useId();
  // A choice does not outlast a change to the request.
  if (!armed && chosenId !== undefined) choose(undefined);
  const chosen = options.find(({ id }) => id === chosenId);

  const answer = ({ id, takes_message }: DecisionOption): void => {
    const message = takes_message && messages[id]?.trim();
    onAnswer({ option_id: id, ...(message && { message }) });
  };
  useImperativeHandle(ref, () => ({
    takeKey(event: KeyboardEvent): void {
      const option = isSendKey(event) ? chosen : options.find(({ id }) => id === chordAction(event));
      if (option) answer(option);
      // Any other character is typing that was meant for somewhere else, and undoes the choice.
      else if (isCharacter(event) && !isInTextField(event)) choose(options[Number(event.key) - 1]?.id);
    },
  }));

  return (
    <div className="options">
      {options.map((option, index) => {
        const { id, label, takes_message } = option;
        const about = option.grants ?? question?.options.find((each) => each.label === label)?.description;
        const chord = chordLabelOf(id);
        return (
          <div key={id} className="option">
            <button
              type="button"
              className={(chosen ? option === chosen : id === 'allow') ? 'button attention' : 'button'}
              aria-describedby={`${domId}-${index}`}
              aria-keyshortcuts={chordShortcutOf(id)}
              aria-disabled={!armed}
              aria-pressed={option === chosen}
              // A click that a key made has no count.
              onClick={({ detail }) => (confirmsKeys && detail !== 1 ? choose(id) : answer(option))}
            >
              <span>
                <Literal text={label} />
              </span>
              {(chord || index < 9) && <kbd aria-hidden>{chord ?? index + 1}</kbd>}
            </button>
            <div id={`${domId}-${index}`} className="about">
              {about && (
                <p>
                  <Literal text={about} />
                </p>
              )}
              {takes_message && (
                <WordsField
                  label={
                    id !== 'deny' ? 'Add a message' : kind === 'plan' ? 'Say what to change' : 'Say why, or what to do'
                  }
                  value={messages[id] ?? ''}
                  onChange={(message) => setMessages({ ...messages, [id]: message })}
                  onEnter={() => answer(option)}
                />
              )}
            </div>
          </div>
        );
      })}
      {question?.free_text && (
        <WordsField
          label="Answer in your own words"
          value={ownWords}
          onChange={setOwnWords}
          onEnter={() => onAnswer({ answers: [ownWords.trim()] })}
        />
      )}
      <p className="note hint" aria-live="polite">
        {chosen && `${SEND_LABEL} answers “${speltLine(chosen.label)}”.`}
      </p>
    </div>
  );
}
