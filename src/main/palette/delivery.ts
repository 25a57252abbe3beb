/** Getting the user's prompt to one agent, on this machine or another, and saying what became of it. */
import { basename } from 'node:path';
import { Attachment } from '../../shared/attachments.ts';
import { hostOf, withoutHost } from '../../shared/host-names.ts';
import { newId } from '../../shared/ids.ts';
import { type Parcel, Receipt } from '../../shared/palette.ts';
import { PromptRequest } from '../../shared/prompts.ts';
import { Refusal, validated } from '../../shared/refusal.ts';
import { quotePath } from '../../shared/shell-words.ts';
import { describeFailure, describeSubmission } from '../../shared/wording.ts';
import type { Registry } from '../agents/registry.ts';
import type { Queues } from '../orchestration/queue/queues.ts';
import { type DirectPrompts, fingerprintOf, SentBefore } from '../orchestration/repeats.ts';
import type { Hosts } from '../remote/hosts.ts';
import { LinkBroke } from '../remote/link.ts';
import type { RemoteHost } from '../remote/remote-host.ts';
import type { Caller } from '../rights/caller.ts';
import type { Attachments } from './attachments.ts';

/** Never rejects: a refusal is a receipt too. */
export type Deliver = (parcel: Parcel, caller: Caller) => Promise<Receipt>;

/**
 * The receipt that stands while a prompt is on its way, and that the next start finds should the app die. A prompt for
 * another machine keeps its `attempt` until that machine has taken it, so it can be sent again and arrive only once.
 */
export function underWay(agent: string, earlier?: Receipt | null): Receipt {
  const host = hostOf(agent);
  const message = host
    ? `The link to ${host} broke while sending. Send it again: it will not arrive twice.`
    : 'Interlock stopped while sending. Look before you send it again.';
  return { agent, outcome: 'unconfirmed', message, ...(host && { attempt: earlier?.attempt ?? newId('try') }) };
}

/** Hands the prompt to the pane at once, or to its queue. */
export function deliveryHere(agents: Registry, queues: Queues, directPrompts: DirectPrompts): Deliver {
  return async ({ agent, text: prompt, mode, attempt, only_to_agent }, caller) => {
    const name = agents.find(agent)?.view().title ?? agent;
    try {
      const [pane, queue] = [agents.get(agent), queues.of(agent)];
      if (only_to_agent && !pane.addressee) {
        throw new Refusal('conflict', `${pane.name} is a plain shell now, which would run the text.`);
      }
      const client_request_id = attempt && `${attempt} ${fingerprintOf(prompt)}`;
      // A prompt that is sent again goes the way that it went before, where it is recognised.
      const wasQueued = queue.requests.some((request) => attempt && request.client_request_id === client_request_id);
      if (wasQueued || (mode === 'queue' && !directPrompts.has(pane, client_request_id, caller))) {
        queue.add({ kind: 'submit_prompt', prompt, source: 'queue', caller, client_request_id });
        return { agent, outcome: 'queued', message: `Queued for ${name}.` };
      }
      const admission_policy = mode === 'queue' ? undefined : mode;
      const request = PromptRequest.parse({ prompt, admission_policy, client_request_id });
      const { state } = await directPrompts.send(pane, request, caller);
      const outcome = state === 'confirmed' ? 'sent' : 'unconfirmed';
      return { agent, outcome, message: describeSubmission(state, name) };
    } catch (error) {
      if (error instanceof SentBefore) return { agent, outcome: 'unconfirmed', message: error.message };
      const pasted = error instanceof Refusal && error.details.paste_delivered;
      return { agent, outcome: pasted ? 'parked' : 'refused', message: describeFailure(error, name) };
    }
  };
}

export function deliveryAnywhere(here: Deliver, hosts: Hosts, attachments: Attachments): Deliver {
  return async (parcel, caller) => {
    const { agent, attempt } = parcel;
    if (!hostOf(agent)) return here(parcel, caller);
    try {
      const host = hosts.get(hostOf(agent));
      const far = { ...parcel, agent: withoutHost(agent), text: await withFilesOn(host, attachments, parcel.text) };
      const { outcome, message } = validated(Receipt, await host.call('prompts.deliver', far));
      // A refusal of this try says nothing of an earlier one that was cut off.
      return { agent, outcome, message: `On ${host.name}: ${message}`, ...(outcome === 'refused' && { attempt }) };
    } catch (error) {
      const message = describeFailure(error, agent);
      return error instanceof LinkBroke
        ? { ...underWay(agent), attempt }
        : { agent, outcome: 'refused', message, attempt };
    }
  };
}

/** Sends a host the attachments that a text names, and gives the text with their paths there. No other file is read. */
export async function withFilesOn(host: RemoteHost, attachments: Attachments, text: string): Promise<string> {
  let carried = text;
  for (const path of attachments.namedIn(text)) {
    const file = { name: basename(path), data: (await attachments.read(path)).toString('base64') };
    const { path: there } = validated(Attachment, await host.callApart('attachments.keep', file));
    for (const spell of [String, quotePath]) carried = carried.replaceAll(spell(path), () => spell(there));
  }
  return carried;
}
