/** One host: how its link stands, ssh's questions, and the offer to install Interlock there. */
import { Server } from 'lucide-react';
import { type FormEvent, type ReactNode, useEffect, useRef, useState } from 'react';
import { hostOf, onHost } from '../../shared/host-names.ts';
import type { HostState, HostView, SshQuestion } from '../../shared/hosts.ts';
import { act } from '../app/act.ts';
import { useAgents } from '../app/agents.ts';
import { useArmed } from '../controls/armed.ts';
import { LineField } from '../controls/fields.tsx';
import { LiteralLines } from '../controls/literal.tsx';
import { reveal } from '../layout/dock.ts';
import { closePalette } from '../palette/pages.ts';
import { newWorkspaceIn } from '../workspaces/actions.ts';
import { currentWorkspace } from '../workspaces/store.ts';
import { HostMark } from './marks.tsx';
import { useHost } from './store.ts';

const EXPLANATIONS: Partial<Record<HostState, string>> = {
  connected: 'Its agents and queues go on when you disconnect.',
  unreachable: 'Its agents and queues go on, and Interlock keeps trying to reach it.',
  needs_sign_in: 'ssh has a question for you. Connect to answer it.',
  needs_install: 'It goes into ~/.local/share/interlock-server there, and needs no root.',
};

export function HostPage({ name }: { name: string }): ReactNode {
  const host = useHost(name);
  const isHeard = useAgents(({ heardFrom }) => heardFrom.has(name));
  const isReady = host?.state === 'connected' && isHeard;
  const [wasReady] = useState(isReady);
  useEffect(() => {
    if (!host) closePalette();
    else if (isReady && !wasReady) arriveAt(name);
  }, [!host, isReady, wasReady, name]);
  // After a wrong secret ssh only puts the same question again, which would look as if nothing had happened.
  const [answered, setAnswered] = useState<SshQuestion>();
  if (answered && !host?.question && host?.state !== 'connecting') setAnswered(undefined);
  if (!host) return null;

  return (
    <section className="host-page" aria-label={name} tabIndex={-1}>
      <header>
        <Server />
        <h2>{name}</h2>
        <span role="status">
          <HostMark host={host} />
        </span>
      </header>
      {host.question ? (
        <Question
          key={host.question.id}
          host={name}
          question={host.question}
          isRepeated={answered?.text === host.question.text && answered.id !== host.question.id}
          onAnswer={setAnswered}
        />
      ) : (
        <Standing key={host.state} host={host} />
      )}
    </section>
  );
}

/** Goes to a pane of a host that has just been connected, unless the user is there already. With none, it opens a shell. */
function arriveAt(host: string): void {
  closePalette();
  if (hostOf(currentWorkspace()?.folder ?? '') === host) return;
  const pane = useAgents.getState().agents.find(({ id }) => hostOf(id) === host);
  if (pane) reveal(pane.id);
  else newWorkspaceIn(onHost(host, '~'));
}

function Standing({ host: { name: host, state, detail } }: { host: HostView }): ReactNode {
  const isBusy = state === 'connecting' || state === 'installing';
  // The Enter that chose the host may be pressed twice.
  const isArmed = useArmed(state) || state !== 'needs_install';
  const leave = (how: 'hosts.disconnect' | 'hosts.forget') => (): void => {
    act(how, { host });
    closePalette();
  };
  const goOn = (event: FormEvent): void => {
    event.preventDefault();
    if (state === 'connected') {
      closePalette();
      newWorkspaceIn(onHost(host, '~'));
    } else if (isArmed) act(state === 'needs_install' ? 'hosts.install' : 'hosts.connect', { host });
  };
  const verb = {
    connected: 'New workspace',
    needs_install: 'Install',
    disconnected: 'Connect',
    needs_sign_in: 'Connect',
  };
  return (
    <form onSubmit={goOn}>
      {detail && <Said text={detail} />}
      {EXPLANATIONS[state] && <p className="note">{EXPLANATIONS[state]}</p>}
      {isBusy && (
        <p className="note" tabIndex={-1} data-autofocus ref={takeKeyboard}>
          You can close this. The sidebar shows how it goes.
        </p>
      )}
      <footer>
        <button type="button" className="button" title="Its panes go on there" onClick={leave('hosts.forget')}>
          Forget
        </button>
        <span className="spacer" />
        {state !== 'disconnected' && (
          <button type="button" className="button" onClick={leave('hosts.disconnect')}>
            {state === 'connected' || state === 'unreachable' ? 'Disconnect' : 'Cancel'}
          </button>
        )}
        {!isBusy && (
          <button type="submit" className="button primary" aria-disabled={!isArmed} data-autofocus ref={takeKeyboard}>
            {verb[state as keyof typeof verb] ?? 'Try again'} <kbd>Enter</kbd>
          </button>
        )}
      </footer>
    </form>
  );
}

interface QuestionProps {
  host: string;
  question: SshQuestion;
  isRepeated: boolean;
  onAnswer(question: SshQuestion): void;
}

function Question({ host, question, isRepeated, onAnswer }: QuestionProps): ReactNode {
  const { id, text, kind } = question;
  const [secret, setSecret] = useState('');
  const isArmed = useArmed(id);
  const answer = (words: string): void => {
    onAnswer(question);
    act('hosts.answer', { host, question: id, answer: words });
  };
  const cancel = useRef<HTMLButtonElement>(null);
  // Trusting a key takes a choice, so a stray Enter must not do it.
  useEffect(() => void (kind === 'secret' || cancel.current?.focus()), [kind]);
  return (
    <form
      aria-label="Question from ssh"
      onSubmit={(event) => {
        event.preventDefault();
        if (kind === 'secret') answer(secret);
        else if (isArmed) answer('yes');
      }}
    >
      <Said text={text} />
      {kind === 'secret' && (
        <LineField
          label="Answer"
          type="password"
          data-autofocus
          ref={takeKeyboard}
          value={secret}
          onChange={setSecret}
        />
      )}
      {isRepeated && <p role="alert">ssh asks again, so that answer was probably wrong.</p>}
      <footer>
        <span className="note">{kind === 'secret' && 'It goes to ssh, and is kept nowhere.'}</span>
        <button type="button" className="button" ref={cancel} onClick={() => act('hosts.disconnect', { host })}>
          {kind === 'yes_or_no' ? 'No' : 'Cancel'}
        </button>
        {kind !== 'notice' && (
          <button type="submit" className="button primary" aria-disabled={kind === 'yes_or_no' && !isArmed}>
            {kind === 'secret' ? 'Send' : 'Yes'}
          </button>
        )}
      </footer>
    </form>
  );
}

function Said({ text }: { text: string }): ReactNode {
  return (
    <div className="said">
      <LiteralLines text={text} />
    </div>
  );
}

function takeKeyboard(element: HTMLElement | null): void {
  element?.focus();
}
