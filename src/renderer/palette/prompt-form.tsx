import { type KeyboardEvent, type ReactNode, useEffect, useLayoutEffect, useState } from 'react';
import { hostOf } from '../../shared/host-names.ts';
import type { SendMode } from '../../shared/palette.ts';
import { useAgents } from '../app/agents.ts';
import { SEND_LABEL } from '../app/shortcuts.ts';
import { Choices } from '../controls/choices.tsx';
import { PromptEditor, useIsAttaching } from '../editor/prompt-editor.tsx';
import { addressDraft, changeDraft, saveDraft, sendDraft, useSending } from './draft.ts';
import { naturalMode } from './forecast.ts';
import { isSendKey } from './keys.ts';
import { shelve, useMemory } from './memory.ts';
import { POLICIES } from './policies.ts';
import { Recipients } from './recipients.tsx';

const MODES: { value: SendMode; label: string }[] = [{ value: 'queue', label: 'Queue' }, ...POLICIES];

export function PromptForm({ agent: suggested }: { agent: string }): ReactNode {
  const agents = useAgents((state) => state.agents);
  const { draft, history } = useMemory();
  const sending = useSending();
  const isAttaching = useIsAttaching();
  useLayoutEffect(() => addressDraft(suggested), [suggested]);
  useEffect(() => {
    window.addEventListener('beforeunload', saveDraft);
    return () => {
      window.removeEventListener('beforeunload', saveDraft);
      saveDraft();
    };
  }, []);

  // Looking through the history leaves the draft alone, until an earlier prompt is edited or sent.
  const [stepsBack, setStepsBack] = useState(0);
  const texts = [draft.text, ...history.filter((earlier) => earlier !== draft.text)];
  const text = texts[stepsBack] ?? draft.text;
  const write = (text: string): void => {
    if (stepsBack > 0 && draft.text) shelve(draft.text);
    changeDraft(stepsBack > 0 ? { text, receipts: [] } : { text });
    setStepsBack(0);
  };
  const browse = (event: KeyboardEvent<HTMLTextAreaElement>): void => {
    const { selectionStart, selectionEnd, value } = event.currentTarget;
    if (sending || event.shiftKey || selectionStart !== selectionEnd) return;
    const atEnd = selectionEnd === value.length;
    // An earlier prompt appears with the caret at its end, and Up goes on from there.
    const back = event.key === 'ArrowUp' && (selectionStart === 0 || (stepsBack > 0 && atEnd));
    const to = stepsBack + (back ? 1 : -1);
    if (!(back || (event.key === 'ArrowDown' && atEnd)) || texts[to] === undefined) return;
    event.preventDefault();
    setStepsBack(to);
  };

  const recipients = agents.filter(({ id }) => draft.recipients.includes(id));
  const reader =
    recipients.find(({ is_agent }) => is_agent) ?? recipients[0] ?? agents.find(({ id }) => id === suggested);
  const mode = draft.mode ?? naturalMode(recipients);
  const sendable = !sending && !isAttaching && recipients.length > 0 && text.trim() !== '';
  const send = (): void => {
    if (!sendable) return;
    write(text);
    void sendDraft(
      recipients.map(({ id }) => id),
      mode,
    );
  };
  const sendOnShortcut = (event: KeyboardEvent): void => {
    if (!isSendKey(event)) return;
    event.preventDefault();
    send();
  };

  const note = (): string => {
    if (sending) return 'Sending…';
    if (isAttaching) return 'Attaching…';
    if (stepsBack > 0) return `Earlier prompt ${stepsBack} of ${texts.length - 1}`;
    if (draft.receipts.length > 0) return 'Your text is kept here.';
    if (text !== '' && recipients.length === 0) return 'Choose who gets it.';
    return texts.length > 1 ? '↑ for earlier prompts' : '';
  };

  return (
    <form onKeyDown={sendOnShortcut} onSubmit={(event) => event.preventDefault()}>
      <h2>Send a prompt</h2>
      <PromptEditor
        label="Prompt"
        recipient={reader ?? { cwd: '~', profile: 'shell' }}
        isForAfar={recipients.some(({ id }) => hostOf(id))}
        data-autofocus
        placeholder={`What should ${recipients.length === 1 ? recipients[0]?.title : 'they'} do?`}
        readOnly={sending}
        value={text}
        onChange={write}
        onKeyDown={browse}
        onBeforeInput={({ currentTarget: { selectionStart, selectionEnd, value } }) => {
          // Typing over the whole text begins another prompt, which nobody has yet.
          if (stepsBack > 0 || selectionEnd - selectionStart !== value.length || draft.receipts.length === 0) return;
          changeDraft({ receipts: [], recipients: recipients.length > 0 ? draft.recipients : [suggested] });
        }}
      />
      <Recipients agents={agents} mode={mode} />
      <Choices legend="Policy" choices={MODES} chosen={mode} onChoose={(mode) => changeDraft({ mode })} />
      <footer>
        <span className="note">{note()}</span>
        <button type="button" className="button primary" aria-disabled={!sendable} onClick={send}>
          {mode === 'queue' ? 'Queue' : 'Send'}
          {recipients.length > 1 && ` ${mode === 'queue' ? 'for' : 'to'} ${recipients.length} agents`}{' '}
          <kbd>{SEND_LABEL}</kbd>
        </button>
      </footer>
    </form>
  );
}
