/** What must be true of every prompt once a schedule has been played, judged by what the agent really took. */
import { needsUser } from '../../src/shared/attention.ts';
import type { SimulatedAgent } from './agent.ts';

/** What a direct prompt's caller was told, or `queued`, and the submissions that were made for it. */
export interface Sent {
  outcome: 'unanswered' | 'confirmed' | 'unconfirmed' | 'pasted' | 'refused' | 'queued';
  submissions: string[];
}

export function brokenPromises(agent: SimulatedAgent, prompts: Map<string, Sent>) {
  const broken = [...agent.violations];
  const copiesOf = (text: string) => agent.taken.reduce((sum, taken) => sum + taken.text.split(text).length - 1, 0);
  if (agent.waitingHooks > 0) broken.push('a hook was never released');
  for (const { text, automatic } of agent.taken) {
    if (automatic && !prompts.has(text)) broken.push(`an automatic Enter sent "${text}"`);
  }

  for (const [text, { outcome, submissions }] of prompts) {
    const copies = copiesOf(text);
    const pastes = agent.pastes.filter((paste) => paste === text).length;
    const ends = submissions.map((id) =>
      agent.events.findLast((event) => event.kind === 'submission_changed' && event.submission_id === id),
    );
    const lost = ends.filter((end) => end?.lost).length;
    if (outcome === 'unanswered') broken.push(`"${text}" got no reply`);
    if (copies > 1) broken.push(`"${text}" arrived twice`);
    if (pastes > (outcome === 'queued' && lost > 0 ? 2 : 1)) broken.push(`"${text}" was pasted again`);
    if (lost > 0 && copies > ends.length - lost) broken.push(`"${text}" was reported lost, and was taken`);
    if (outcome === 'refused' && pastes > 0) broken.push(`"${text}" was pasted, and reported as not`);
    if (copies === 0 && (outcome === 'confirmed' || ends.some((end) => end?.state === 'confirmed'))) {
      broken.push(`"${text}" was confirmed, and is missing`);
    }
  }

  const view = agent.pane.view();
  for (const { kind, prompt, state, reply } of agent.pane.queue.requests) {
    if (kind !== 'submit_prompt') continue;
    const turn = agent.turns.find((candidate) => candidate.prompt.includes(prompt));
    if (state === 'completed' && reply !== turn?.reply) {
      broken.push(`"${prompt}" completed with ${reply}, and its turn with ${turn?.reply}`);
    }
    const waits = ['accepted', 'submitting', 'parked', 'running', 'uncertain'].includes(state);
    if (waits && !agent.turn && !needsUser(view)) broken.push(`"${prompt}" is ${state} in silence`);
  }
  return broken;
}
