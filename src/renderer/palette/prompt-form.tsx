import { type KeyboardEvent, type ReactNode, useEffect, useState } from 'react';
import { useAgent, useAgents } from '../app/agents.ts';
import { SEND_LABEL } from '../app/shortcuts.ts';
import { reveal } from '../layout/dock.ts';
import { StatusMark } from '../pane/header.tsx';
import { Choices } from './choices.tsx';
import { sendDraft, useDraft } from './draft.ts';
import { closePalette } from './pages.ts';
import { POLICIES, useVerdict } from './policies.ts';
import { describeVerdict } from './results.ts';

export function PromptForm({ agent: suggested }: { agent: string }): ReactNode {
  const agents = useAgents((state) => state.agents);
  const [chosen, setChosen] = useState(suggested);
  const agent = useAgent(chosen);
  const { text, policy, sending, problem } = useDraft();
  const verdict = useVerdict(agent, policy);
  useEffect(() => () => useDraft.setState({ problem: null }), []);

  const send = (): void => void (agent && sendDraft(agent));
  const sendOnShortcut = (event: KeyboardEvent): void => {
    if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey) || event.nativeEvent.isComposing) return;
    event.preventDefault();
    send();
  };
  const goToPane = (): void => {
    closePalette();
    reveal(chosen);
  };

  return (
    <form onKeyDown={sendOnShortcut} onSubmit={(event) => event.preventDefault()}>
      <h2>Send a prompt</h2>
      <textarea
        aria-label="Prompt"
        data-autofocus
        placeholder={`What should ${agent?.name ?? 'the agent'} do?`}
        readOnly={sending}
        value={text}
        onFocus={({ target }) => target.setSelectionRange(text.length, text.length)}
        onChange={({ target }) => useDraft.setState({ text: target.value })}
      />
      <Choices
        legend="To"
        choices={agents.map((each) => ({
          value: each.id,
          label: (
            <>
              {each.name} <StatusMark agent={each} />
            </>
          ),
        }))}
        chosen={chosen}
        onChoose={setChosen}
      />
      <Choices
        legend="Policy"
        choices={POLICIES}
        chosen={policy}
        onChoose={(policy) => useDraft.setState({ policy })}
      />
      {problem && (
        <p role="alert">
          <span>{problem} Your text is kept here.</span>
          <button type="button" className="button" onClick={goToPane}>
            Go to the pane
          </button>
        </p>
      )}
      <footer>
        <span className="note">{sending ? 'Sending…' : verdict && describeVerdict(verdict)}</span>
        <button type="button" className="button primary" aria-disabled={sending || !agent || !text} onClick={send}>
          Send <kbd>{SEND_LABEL}</kbd>
        </button>
      </footer>
    </form>
  );
}
