/** Putting a prompt in an agent's durable queue, and following it to its reply. */
import type { AgentView } from '../shared/agents.ts';
import type { FollowedEvent } from '../shared/events.ts';
import { newId } from '../shared/ids.ts';
import type { RequestState, RequestView } from '../shared/requests.ts';
import type { Client, Reply } from './client.ts';
import { Failure } from './failure.ts';
import { note } from './output.ts';
import { letSettle, lookUntil, type WaitOptions, waiting } from './waiting.ts';

export const UNDER_WAY: readonly RequestState[] = ['accepted', 'submitting', 'parked', 'running'];

export function enqueue(
  client: Client,
  agent: string,
  prompt: string,
  requestId = newId('cli'),
): Promise<Reply<'requests.add'>> {
  return client.call('requests.add', {
    agent,
    kind: 'submit_prompt',
    payload: { prompt },
    client_request_id: requestId,
  });
}

/** Gives the request once it has completed, and fails on any other end. */
export async function replyToRequest(
  client: Client,
  agent: Pick<AgentView, 'id' | 'name'>,
  id: string,
  options: WaitOptions,
): Promise<RequestView> {
  let noted: string | null = null;
  const look = async (): Promise<RequestView | null> => {
    const { requests, paused, needs_user } = await client.call('requests.list', { agent: agent.id });
    const request = requests.find(({ request_id }) => request_id === id);
    if (!request) throw new Failure('error', `${id} is no longer in the queue of ${agent.name}.`);
    if (!UNDER_WAY.includes(request.state)) return request;
    const obstacle = paused
      ? `The queue of ${agent.name} is paused. ${paused}`
      : needs_user && `${agent.name} needs you. ${needs_user}`;
    if (obstacle && obstacle !== noted) note(options, obstacle);
    noted = obstacle;
    return null;
  };
  const matters = (event: FollowedEvent): boolean => {
    if (!('agent_id' in event) || event.agent_id !== agent.id) return false;
    const closed = event.kind === 'agent_closed';
    if (closed) throw new Failure('failed', `${agent.name} was closed.`, { request_id: id });
    if (event.kind === 'request_changed') return event.request_id === id;
    return ['turn_ended', 'agent_exited', 'agent_left'].includes(event.kind);
  };
  const wait = {
    what: `${agent.name} to finish ${id}`,
    details: { request_id: id },
    concerns: (agentId: string) => agentId === agent.id,
  };
  const request = await waiting(client, options, wait, (signal) => lookUntil(client, signal, matters, look));
  await letSettle(client, agent.id);
  if (request.state === 'completed') return request;
  const kind = request.state === 'uncertain' ? 'unconfirmed' : 'failed';
  throw new Failure(kind, request.detail ?? `The request is ${request.state}.`, request);
}
