/** The form that ends a worktree's work, by a merge or a pull request, and the cleaning up after it. */

import { CircleCheck, CircleDot, X } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { hostOf } from '../../shared/host-names.ts';
import { Refusal } from '../../shared/refusal.ts';
import type { WorktreeView } from '../../shared/worktrees.ts';
import { at, request } from '../app/bridge.ts';
import { announce, complain } from '../app/toast.tsx';
import { useArmed } from '../controls/armed.ts';
import { useAttempt } from '../controls/attempt.ts';
import { Choices } from '../controls/choices.tsx';
import { LineField, TextField } from '../controls/fields.tsx';
import { Mark } from '../controls/mark.tsx';
import { closePalette } from '../palette/pages.ts';
import { openLink } from '../terminal/links.ts';
import { discardOthers, discardWorktree, removeWorktree } from './clearing.ts';
import { CheckMark, FailureOutput, WatchButton } from './command-run.tsx';
import { approvalOf, CommandsToApprove } from './project-commands.tsx';
import { useRivalCount } from './store.ts';

const WAYS = [
  { value: 'merge', label: 'Merge' },
  { value: 'squash', label: 'Squash' },
  { value: 'propose', label: 'Pull request' },
] as const;
type Way = (typeof WAYS)[number]['value'];

/** By worktree. An edited message outlasts the form, which Esc closes. */
const editedMessages = new Map<string, string>();

interface FinishProps {
  worktree: WorktreeView;
  /** The agent that works there now. */
  agent: string | null;
  isChecked: boolean;
  /** How many comments wait. */
  unsent: number;
  /** The files may be different now. */
  onChange(): void;
  onClose(): void;
}

export function Finish({ worktree, agent, isChecked, unsent, onChange, onClose }: FinishProps): ReactNode {
  const { id, commands, check } = worktree;
  const [way, setWay] = useState<Way>(worktree.pull_request ? 'propose' : 'merge');
  const [message, setMessage] = useState(editedMessages.get(id) ?? worktree.title);
  const [into, setInto] = useState(worktree.into ?? '');
  const [skipsCheck, setSkipsCheck] = useState(false);
  const [dropsRivals, setDropsRivals] = useState(true);
  const [outcome, setOutcome] = useState<'merged' | Refusal['details']['obstacle']>();
  const { attempt, busy, problem } = useAttempt();
  const rivals = useRivalCount(worktree);
  const isOpen = useIsOpen();
  const hasCheck = Boolean(commands?.check) && !skipsCheck;
  const approve = hasCheck ? approvalOf(commands) : undefined;
  // Commands that have only just appeared, or changed, cannot have been read.
  const isArmed = useArmed(approve ?? '') || !approve;
  // The form may have been closed since the merge, as it is to watch the check. What is left then is to clean up.
  const lastMerge = busy ? undefined : worktree.merged?.commit;
  useEffect(() => {
    if (!lastMerge) return;
    at(hostOf(id))
      .call('worktrees.list', {})
      .then(({ worktrees }) => {
        if (worktrees.some((each) => each.id === id && each.contents === 'merged')) setOutcome('merged');
      }, complain);
  }, [id, lastMerge]);
  const words = { id, into: into.trim() || undefined, message: message.trim() || undefined };

  const editMessage = (text: string): void => {
    editedMessages.set(id, text);
    setMessage(text);
  };
  const finish = async (): Promise<void> => {
    setOutcome(undefined);
    const finishing = { ...words, approve, skip_check: skipsCheck };
    try {
      if (way === 'propose') await request('worktrees.propose', finishing);
      else await request('worktrees.merge', { ...finishing, method: way });
      editedMessages.delete(id);
      announce(way === 'propose' ? `Pushed ${worktree.branch}.` : `Merged ${worktree.branch}.`);
      if (way === 'propose') return;
      try {
        if (rivals > 0 && dropsRivals) await discardOthers(worktree);
      } finally {
        // Not sooner, since a press of "Clean up" would be ignored while the others are being discarded.
        setOutcome('merged');
      }
    } catch (error) {
      if (error instanceof Refusal && error.details.obstacle) setOutcome(error.details.obstacle);
      // The user may have left to watch the check.
      if (!isOpen.current) complain(error);
      throw error;
    } finally {
      onChange();
    }
  };
  const handOver = async (): Promise<void> => {
    const { request_id } = await request('worktrees.resolve', words);
    announce(request_id ? 'The agent has the conflict. Merge again once it is done.' : 'Nothing conflicts any more.');
    setOutcome(undefined);
    onChange();
  };
  const handCheckOver = async (to: string): Promise<void> => {
    // Only the command, which the user has approved. Its output is the work's own writing, and would pass for the user's.
    const prompt = `The project's check does not pass. Find out why, and mend the cause. This is the check:\n\n${commands?.check}`;
    await request('requests.add', { agent: to, kind: 'submit_prompt', payload: { prompt } });
    announce('The agent has the check. Finish once it is done.');
    onClose();
  };
  const hasFailed = hasCheck && isChecked && check?.state === 'failed';
  const leaveAfter = (clear: typeof removeWorktree) => (): void =>
    attempt(async () => (await clear(worktree)) && closePalette());

  const verb = { merge: 'Merge', squash: 'Squash', propose: worktree.pull_request ? 'Push' : 'Open a pull request' }[
    way
  ];
  return (
    <form
      className="finish"
      aria-label="Finish"
      onSubmit={(event) => {
        event.preventDefault();
        if (isArmed) attempt(finish);
      }}
    >
      <header>
        <h3>Finish</h3>
        <button type="button" className="icon-button" aria-label="Hide the form" onClick={onClose}>
          <X />
        </button>
      </header>
      {outcome === 'merged' ? (
        <>
          <Mark word={`Merged into ${worktree.into}`} Shape={CircleCheck} tone="good" />
          <p className="note">Cleaning up closes its panes, and removes its folder and branch.</p>
          {problem && <p role="alert">{problem}</p>}
          <button type="button" className="button primary" ref={takeKeyboard} onClick={leaveAfter(removeWorktree)}>
            Clean up
          </button>
        </>
      ) : (
        <>
          <Choices<Way> legend="How" choices={[...WAYS]} chosen={way} onChoose={setWay} />
          <LineField label="Into" placeholder="The branch that you are on" value={into} onChange={setInto} />
          <TextField label="Message" ref={takeKeyboard} value={message} onChange={editMessage} />
          <div className="ticks">
            {(commands?.check || commands?.error) && (
              <label>
                <input type="checkbox" checked={!skipsCheck} onChange={() => setSkipsCheck(!skipsCheck)} />
                Run the check first
                <span className="spacer" />
                <CheckMark worktree={worktree} isCurrent={isChecked} />
              </label>
            )}
            {rivals > 0 && way !== 'propose' && (
              <label>
                <input type="checkbox" checked={dropsRivals} onChange={() => setDropsRivals(!dropsRivals)} />
                Discard the other {rivals === 1 ? 'attempt' : `${rivals} attempts`}
              </label>
            )}
          </div>
          {unsent > 0 && (
            <p className="note">{unsent === 1 ? 'A comment has' : `${unsent} comments have`} not been sent.</p>
          )}
          {approve && commands && <CommandsToApprove commands={commands} />}
          {problem && <p role="alert">{outcome === 'check_failed' ? problem.split('\n')[0] : problem}</p>}
          {hasFailed && <FailureOutput run={check} />}
          {worktree.pull_request && <PullRequest url={worktree.pull_request} of={id} />}
          <div className="buttons">
            {outcome === 'conflict' && (
              <button type="button" className="button attention" disabled={busy} onClick={() => attempt(handOver)}>
                Hand it to the agent
              </button>
            )}
            <button type="submit" className="button primary" disabled={busy || !isArmed}>
              {approve ? `Approve and ${verb.toLowerCase()}` : verb}
            </button>
            {hasFailed && agent && !approve && outcome !== 'conflict' && (
              <button
                type="button"
                className="button"
                disabled={busy}
                onClick={() => attempt(() => handCheckOver(agent))}
              >
                Hand the check to the agent
              </button>
            )}
            {hasCheck && <WatchButton run={check} />}
            {busy && check?.state !== 'running' && <Mark word="Working" Shape={CircleDot} tone="working" />}
          </div>
          <p className="note">Its uncommitted work goes along, with your git hooks and signing. Yours is left alone.</p>
          <button type="button" className="button discard" disabled={busy} onClick={leaveAfter(discardWorktree)}>
            Discard this work
          </button>
        </>
      )}
    </form>
  );
}

function PullRequest({ url, of }: { url: string; of: string }): ReactNode {
  return (
    <button type="button" className="link" onClick={() => openLink(url, of)}>
      {url}
    </button>
  );
}

function useIsOpen(): { current: boolean } {
  const isOpen = useRef(true);
  useEffect(
    () => () => {
      isOpen.current = false;
    },
    [],
  );
  return isOpen;
}

function takeKeyboard(element: HTMLElement | null): void {
  element?.focus();
}
