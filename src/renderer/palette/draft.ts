/** The prompt being written. It outlives the palette, and only a confirmed delivery clears it. */
import { create } from 'zustand';
import type { AgentView } from '../../shared/agents.ts';
import type { AdmissionPolicy } from '../../shared/prompts.ts';
import { request } from '../app/bridge.ts';
import { announce, complain } from '../app/toast.tsx';
import { closePalette, usePage } from './pages.ts';
import { describeFailure, describeSubmission } from './results.ts';

interface Draft {
  text: string;
  policy: AdmissionPolicy;
  sending: boolean;
  /** Why the last attempt did not get through. */
  problem: string | null;
}

export const useDraft = create<Draft>(() => ({ text: '', policy: 'ready_only', sending: false, problem: null }));

export async function sendDraft({ id, name }: AgentView): Promise<void> {
  const { text, policy, sending } = useDraft.getState();
  if (sending || text === '') return;
  useDraft.setState({ sending: true, problem: null });
  try {
    const { state } = await request('prompts.send', { agent: id, prompt: text, admission_policy: policy });
    if (state === 'confirmed') delivered(describeSubmission(state, name));
    else stopped(describeSubmission(state, name));
  } catch (error) {
    stopped(describeFailure(error, name));
  }
}

function delivered(result: string): void {
  useDraft.setState({ sending: false, text: '' });
  if (isEditing()) closePalette();
  announce(result);
}

function stopped(problem: string): void {
  useDraft.setState({ sending: false, problem: isEditing() ? problem : null });
  if (!isEditing()) complain(problem);
}

function isEditing(): boolean {
  return usePage.getState()?.name === 'prompt';
}
