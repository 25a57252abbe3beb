/** Shows a decision and answers it: on a pane's card, in the inbox, and in the view of a task or a run. */
import {
  FilePen,
  FolderLock,
  Hand,
  ListChecks,
  MessageCircleQuestion,
  SquareTerminal,
  TriangleAlert,
} from 'lucide-react';
import { type KeyboardEvent, type ReactNode, type Ref, useImperativeHandle, useRef } from 'react';
import type { AnswerRequest, Decision } from '../../shared/decisions.ts';
import { gistOf } from '../../shared/gist.ts';
import { describeOutage } from '../../shared/hosts.ts';
import { request } from '../app/bridge.ts';
import { complain } from '../app/toast.tsx';
import { useArmed } from '../controls/armed.ts';
import { useAttempt } from '../controls/attempt.ts';
import { Literal, LiteralLines } from '../controls/literal.tsx';
import { useOutage } from '../hosts/store.ts';
import { isSendKey } from '../palette/keys.ts';
import { Detail } from './detail.tsx';
import { DiffSize } from './diff.tsx';
import { Form } from './form.tsx';
import { chordAction, isInTextField, type KeyTaker } from './keys.ts';
import { Options } from './options.tsx';

interface RequestProps {
  decision: Decision;
  /** In the inbox, where the keyboard arrives unasked at the next request, Enter on a button only chooses it. */
  place: 'card' | 'inbox';
  /** Where it is drawn. When this changes, as when the request does, it takes no answer for a moment. */
  position?: string;
  /** Only one line shows. What has been typed or chosen is kept. */
  folded?: boolean;
  /** Drawn under the title. */
  byline?: ReactNode;
  /** Drawn after the title. */
  tools?: ReactNode;
  onAnswered?(): void;
  /** The user wants the terminal, for a request that cannot be answered here. */
  onTerminal(): void;
  ref?: Ref<KeyTaker>;
}

/** Give it the decision's id as its `key`, so that nothing typed for one request goes to the next. */
export function Request(props: RequestProps): ReactNode {
  const { decision, place, position, folded = false, byline, tools, onAnswered, onTerminal, ref } = props;
  const { id, kind, title, detail, format, reason, warnings, questions } = decision;
  const { attempt, busy, problem } = useAttempt();
  const outage = useOutage(id);
  const armed = useArmed(JSON.stringify([decision, position, folded, !outage])) && !folded && !busy && !outage;
  const root = useRef<HTMLElement>(null);
  const form = useRef<KeyTaker>(null);
  const buttons = useRef<KeyTaker>(null);

  // A lone question whose options are the decision's own is answered with one click, and needs no form.
  const isNumbered = decision.options.some((option) => option.id === '1');
  const lone = isNumbered && questions.length === 1 && questions[0]?.text === title ? questions[0] : undefined;
  const hasForm = questions.length > 0 && !lone;
  const options = decision.options.filter((option) => !hasForm || !/^\d+$/.test(option.id));
  const hasDetail = detail !== '' && !(kind === 'question' && questions.length > 0);

  const answer = (given: AnswerRequest): void => {
    if (!armed) return;
    attempt(() =>
      request('decisions.answer', { id, ...given }).then(onAnswered, (refusal) => {
        // The request may go, or be folded, before the user has read the refusal on it.
        complain(refusal);
        throw refusal;
      }),
    );
  };
  const takeKey = (event: KeyboardEvent): void => {
    const action = chordAction(event);
    const pages = { PageDown: 1, PageUp: -1 }[event.key];
    // A key that was down before the request was armed must not press its button afterwards.
    const isHeldOnButton = event.repeat && (event.key === 'Enter' || event.key === ' ') && !isInTextField(event);
    if (action || pages || isSendKey(event) || isHeldOnButton) event.preventDefault();
    if (pages) scrollByPage(root.current, pages);
    else if (action === 'write') fieldOf(root.current)?.focus();
    else if (armed && !event.repeat) {
      form.current?.takeKey(event);
      if (!hasForm || action || event.target instanceof HTMLButtonElement) buttons.current?.takeKey(event);
    }
  };
  useImperativeHandle(ref, () => ({ takeKey }));

  const lines = detail.split('\n').length;
  return (
    <section
      className={`decision ${place === 'card' ? 'card' : ''}`}
      aria-label={`Request from ${decision.agent}`}
      data-folded={folded}
      data-armed={armed}
      tabIndex={-1}
      ref={root}
      onKeyDown={takeKey}
    >
      <header>
        <KindIcon decision={decision} />
        <div className="heading">
          <h2>
            <Literal text={title} />
          </h2>
          {folded && (format === 'command' || format === 'markdown' || questions.length > 1) && (
            <span className="gist" data-format={format}>
              <Literal text={gistOf(decision)} />
            </span>
          )}
          {format === 'diff' && <DiffSize diff={detail} />}
          {format === 'command' && lines > 1 && <span className="size">{lines} lines</span>}
          {byline}
        </div>
        {folded && warnings.length > 0 && <TriangleAlert className="warned" role="img" aria-label="Has a warning" />}
        {tools}
      </header>
      {!folded && (
        <>
          {warnings.map((warning) => (
            <p key={warning} className="warning">
              <TriangleAlert role="img" aria-label="Warning" />
              <span>
                <Literal text={warning} />
              </span>
            </p>
          ))}
          {hasDetail && <Detail decision={decision} />}
          {reason && (
            <div className="reason">
              <span>Its reason</span>
              <div>
                <LiteralLines text={reason} />
              </div>
            </div>
          )}
          {outage && <p className="note">{describeOutage(outage)} You can answer once it is back.</p>}
          {problem && <p role="alert">{problem}</p>}
        </>
      )}
      {hasForm && (
        <div className="form" hidden={folded}>
          <Form
            key={JSON.stringify(questions)}
            title={title}
            questions={questions}
            armed={armed}
            onAnswer={answer}
            ref={form}
          />
        </div>
      )}
      <footer hidden={folded || (hasForm && options.length === 0)}>
        {options.length > 0 && (
          <Options
            kind={kind}
            options={options}
            question={lone}
            armed={armed}
            confirmsKeys={place === 'inbox'}
            onAnswer={answer}
            ref={buttons}
          />
        )}
        {options.length === 0 && !hasForm && (
          <button type="button" className="button attention" onClick={onTerminal}>
            Answer in the terminal
          </button>
        )}
      </footer>
    </section>
  );
}

export function KindIcon({ decision: { kind, format } }: { decision: Decision }): ReactNode {
  if (kind === 'question') return <MessageCircleQuestion />;
  if (kind === 'plan') return <ListChecks />;
  if (kind === 'trust') return <FolderLock />;
  if (format === 'diff') return <FilePen />;
  return format === 'command' ? <SquareTerminal /> : <Hand />;
}

/** A little of the last page stays in view. */
const PAGE_SHARE = 0.85;

export function scrollByPage(root: HTMLElement | null, pages: number): void {
  const text = root?.querySelector('.detail, .questions');
  text?.scrollBy({ top: pages * text.clientHeight * PAGE_SHARE });
}

/** The current question's field in a form, and otherwise the last, which is the denial's. */
function fieldOf(root: HTMLElement | null): HTMLElement | undefined {
  const within = root?.querySelector('[data-current="true"]') ?? root;
  return [...(within?.querySelectorAll('textarea') ?? [])].at(-1);
}
