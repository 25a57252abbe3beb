/** Where the user answers an agent. The text goes through the interlock, and stays here until the agent has it. */
import { type KeyboardEvent, type ReactNode, useRef } from 'react';
import type { AgentView } from '../../shared/agents.ts';
import { isDelivered, isSafeToResend } from '../../shared/palette.ts';
import { shortTitleOf } from '../../shared/titles.ts';
import { SEND_LABEL } from '../app/shortcuts.ts';
import { PromptEditor, useIsAttaching } from '../editor/prompt-editor.tsx';
import { forecastDirect, forecastQueued, naturalMode } from '../palette/forecast.ts';
import { isSendKey } from '../palette/keys.ts';
import { useVerdict } from '../palette/policies.ts';
import { sendReply, useReply, writeReply } from './replies.ts';

export function ReplyBox({ agent }: { agent: AgentView }): ReactNode {
  const { text, receipt, sending } = useReply(agent.id);
  const box = useRef<HTMLDivElement>(null);
  const isAttaching = useIsAttaching();
  const label = `Reply to ${shortTitleOf(agent)}`;
  const mode = naturalMode([agent]);
  const hasText = text.trim() !== '';
  const verdict = useVerdict(hasText ? agent : undefined, 'ready_only');
  const forecast = mode === 'queue' ? forecastQueued(agent) : verdict && forecastDirect(verdict);
  const failure = receipt && !isDelivered(receipt) ? receipt : undefined;
  // The agent may hold this very text already, so the key that sent it does not send it again.
  const mayHaveIt = failure !== undefined && !isSafeToResend(failure);

  const send = (): void => {
    if (!isAttaching) void sendReply(agent.id, mode, () => box.current !== null);
  };
  const takeKey = (event: KeyboardEvent): void => {
    if (!isSendKey(event)) return;
    event.preventDefault();
    if (!mayHaveIt) send();
  };
  const note = (): string | undefined => {
    if (sending) return 'Sending…';
    if (isAttaching) return 'Attaching…';
    if (receipt) return failure ? 'Your text is kept here.' : receipt.message;
    return hasText ? forecast?.text : undefined;
  };

  return (
    <div className="reply-box" ref={box}>
      {failure && <p role="alert">{failure.message}</p>}
      <PromptEditor
        label={label}
        recipient={agent}
        placeholder={label}
        readOnly={sending}
        value={text}
        onChange={(written) => writeReply(agent.id, written)}
        onKeyDown={takeKey}
      />
      <div className="reply-end">
        <span className="note" role="status">
          {note()}
        </span>
        <button
          type="button"
          className={hasText && !mayHaveIt ? 'button primary' : 'button'}
          aria-disabled={!hasText || sending || isAttaching}
          // The second half of a double click must not land on "Send again".
          onClick={({ detail }) => detail <= 1 && send()}
        >
          {mayHaveIt ? 'Send again' : mode === 'queue' ? 'Queue' : 'Send'} {!mayHaveIt && <kbd>{SEND_LABEL}</kbd>}
        </button>
      </div>
    </div>
  );
}
