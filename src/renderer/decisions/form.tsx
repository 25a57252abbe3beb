/** All the questions of a form, sent as one answer. Digits choose in the current question, and Enter goes to the next. */
import { type KeyboardEvent, type ReactNode, type Ref, useId, useImperativeHandle, useRef, useState } from 'react';
import type { AnswerRequest, Question } from '../../shared/decisions.ts';
import { speltLine } from '../../shared/hidden-characters.ts';
import { SEND_LABEL } from '../app/shortcuts.ts';
import { Literal, LiteralLines } from '../controls/literal.tsx';
import { isSendKey } from '../palette/keys.ts';
import { isCharacter, isInTextField, type KeyTaker } from './keys.ts';
import { WordsField } from './words-field.tsx';

interface FormProps {
  /** The request's title, which a lone question does not repeat. */
  title: string;
  questions: Question[];
  armed: boolean;
  onAnswer(answer: AnswerRequest): void;
  ref: Ref<KeyTaker>;
}

/** What the user has given for one question so far. */
interface Part {
  labels: string[];
  words: string;
}

export function Form({ title, questions, armed, onAnswer, ref }: FormProps): ReactNode {
  const [parts, setParts] = useState<Record<number, Part>>({});
  const [current, setCurrent] = useState(0);
  const list = useRef<HTMLDivElement>(null);
  const domId = useId();

  const partAt = (index: number): Part => parts[index] ?? { labels: [], words: '' };
  const answers = questions.map((_, index) => [...partAt(index).labels, partAt(index).words.trim()].filter(Boolean));
  const answered = answers.filter((answer) => answer.length > 0).length;
  const isComplete = answered === questions.length;

  const pick = (index: number, label: string): void => {
    const { labels, words } = partAt(index);
    const toggled = labels.includes(label) ? labels.filter((each) => each !== label) : [...labels, label];
    const part = questions[index]?.multiple ? { labels: toggled, words } : { labels: [label], words: '' };
    setParts({ ...parts, [index]: part });
  };
  const write = (index: number, words: string): void =>
    setParts({ ...parts, [index]: { labels: questions[index]?.multiple ? partAt(index).labels : [], words } });
  const goTo = (index: number): void => {
    const group = list.current?.children[index] as HTMLElement | undefined;
    group?.focus({ preventScroll: true });
    group?.scrollIntoView({ block: 'nearest' });
  };
  const send = (): void => {
    if (isComplete) onAnswer({ answers });
    else goTo(answers.findIndex((answer) => answer.length === 0));
  };

  const takeChoosingKey = (event: KeyboardEvent): void => {
    const question = questions[current];
    const option = isCharacter(event) && question?.options[Number(event.key) - 1];
    if (option) pick(current, option.label);
    if (event.key === 'Enter' || (option && !question?.multiple)) goTo(current + 1);
  };
  useImperativeHandle(ref, () => ({
    takeKey(event: KeyboardEvent): void {
      if (isSendKey(event)) send();
      else if (!isInTextField(event) && !(event.target instanceof HTMLButtonElement)) takeChoosingKey(event);
    },
  }));

  return (
    <>
      <div className="questions" ref={list}>
        {questions.map(({ text, header, options, multiple, free_text }, index) => (
          <fieldset
            key={index}
            tabIndex={-1}
            aria-label={speltLine(text)}
            data-current={index === current}
            onFocus={() => setCurrent(index)}
          >
            <div className="asked">
              {text !== title && (
                <strong>
                  <LiteralLines text={text} />
                </strong>
              )}
              <span className="note">
                <Literal text={[header, multiple && 'Choose any'].filter(Boolean).join(' · ')} />
              </span>
            </div>
            {options.map(({ label, description }, place) => (
              <label key={place}>
                <input
                  type={multiple ? 'checkbox' : 'radio'}
                  name={`${domId}-${index}`}
                  checked={partAt(index).labels.includes(label)}
                  onChange={() => pick(index, label)}
                />
                <span className="label">
                  <Literal text={label} />{' '}
                  <span className="note description">
                    <Literal text={description} />
                  </span>
                </span>
                {index === current && place < 9 && (
                  <kbd className="digit" aria-hidden>
                    {place + 1}
                  </kbd>
                )}
              </label>
            ))}
            {free_text && (
              <WordsField
                label="Answer in your own words"
                value={partAt(index).words}
                onChange={(words) => write(index, words)}
                onEnter={() => (index + 1 < questions.length ? goTo(index + 1) : send())}
              />
            )}
          </fieldset>
        ))}
      </div>
      <div className="form-end">
        <span className="note">{questions.length > 1 && `${answered} of ${questions.length} answered`}</span>
        <button type="button" className="button attention" aria-disabled={!armed || !isComplete} onClick={send}>
          {questions.length > 1 ? 'Send answers' : 'Send answer'} <kbd aria-hidden>{SEND_LABEL}</kbd>
        </button>
      </div>
    </>
  );
}
