/** The replies being written, one for each agent. Only its delivery clears one. */

import { create } from 'zustand';
import type { ReplyDraft } from '../../shared/overview.ts';
import { isDelivered, type Receipt, type SendMode } from '../../shared/palette.ts';
import { useAgents } from '../app/agents.ts';
import { messageOf, request, tell } from '../app/bridge.ts';
import { complain, report } from '../app/toast.tsx';
import { isUnheardOf } from '../hosts/store.ts';
import { shelve } from '../palette/memory.ts';

/** Each save waits for the disk, so it is not done for every key. */
const SAVE_AFTER_MS = 300;

type Reply = Omit<ReplyDraft, 'id'> & { sending?: true };
const EMPTY: Reply = { text: '', receipt: null };

/** By agent. */
const useReplies = create<Record<string, Reply>>(() => ({}));
const unsaved = new Set<string>();

export function useReply(agent: string): Reply {
  return useReplies((replies) => replies[agent] ?? EMPTY);
}

/** Call it once the agents are known. */
export async function recallReplies(): Promise<void> {
  const { drafts } = await request('replies.drafts', {});
  useReplies.setState(Object.fromEntries(drafts.map(({ id, ...reply }) => [id, reply])));
  shelveOrphans();
  useAgents.subscribe(shelveOrphans);
  window.addEventListener('beforeunload', save);
}

export function writeReply(agent: string, text: string): void {
  useReplies.setState({ [agent]: { text, receipt: null } });
  if (unsaved.size === 0) setTimeout(save, SAVE_AFTER_MS);
  unsaved.add(agent);
}

/** `isInView` says whether the agent's box is still there to show a refusal. */
export async function sendReply(agent: string, mode: SendMode, isInView: () => boolean): Promise<void> {
  const { text, sending } = useReplies.getState()[agent] ?? EMPTY;
  if (sending || text.trim() === '') return;
  save();
  useReplies.setState({ [agent]: { text, receipt: null, sending: true } });
  const receipt = await request('replies.send', { agent, text, mode }).catch(
    (error): Receipt => ({ agent, outcome: 'refused', message: `Not sent. ${messageOf(error)}` }),
  );
  useReplies.setState({ [agent]: { text: isDelivered(receipt) ? '' : text, receipt } });
  if (!isDelivered(receipt) && !isInView()) complain(`${receipt.message} Your text is kept in the overview.`);
  shelveOrphans();
}

function save(): void {
  for (const id of unsaved) {
    const { text, receipt } = useReplies.getState()[id] ?? EMPTY;
    tell('replies.keep', { id, text, receipt });
  }
  unsaved.clear();
}

/** An agent that has gone has no box, so its reply goes where it can still be found. */
function shelveOrphans(): void {
  const { agents } = useAgents.getState();
  for (const [id, { text, sending }] of Object.entries(useReplies.getState())) {
    if (text === '' || sending || isUnheardOf(id) || agents.some((agent) => agent.id === id && agent.is_agent))
      continue;
    shelve(text);
    writeReply(id, '');
    report('An agent has gone. Your reply to it is among the earlier prompts in “Send a prompt”.');
  }
}
