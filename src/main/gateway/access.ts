/** Who is calling, and whether they may. */
import { createHash, timingSafeEqual } from 'node:crypto';
import type { AgentSpec } from '../../shared/agents.ts';
import { Refusal } from '../../shared/refusal.ts';
import { type Caller, GATEWAY } from '../admission/caller.ts';
import type { Registry } from '../agents/registry.ts';
import type { Route } from './route.ts';

const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

/** A web page can reach a loopback port, directly or by rebinding its own name. Its browser gives it away. */
export function refuseBrowsers(headers: Headers): void {
  if (headers.has('origin')) throw new Refusal('forbidden', 'Requests from web pages are not accepted.');
  if (!LOOPBACK_HOST.test(headers.get('host') ?? ''))
    throw new Refusal('forbidden', 'The Host header is not this machine.');
}

export function identify(headers: Headers, operatorToken: string, agents: Registry): Caller {
  const [, token = ''] = /^Bearer +(\S+)$/i.exec(headers.get('authorization') ?? '') ?? [];
  if (timingSafeEqual(digest(token), digest(operatorToken))) return GATEWAY;
  const pane = agents.withToken(token);
  if (pane) return { role: 'pane', name: pane.name, paneId: pane.id };
  throw new Refusal(
    'unauthorized',
    'Send "Authorization: Bearer TOKEN", with the token in gateway.json or INTERLOCK_TOKEN.',
  );
}

export function authorise({ access }: Route, caller: Caller): void {
  if (access === 'any' || access === caller.role) return;
  throw new Refusal(
    'forbidden',
    access === 'operator' ? 'Only the operator may do this.' : "This needs a pane's own token.",
  );
}

/** A command, its flags or its environment could switch an agent's permission checks off. */
export function permittedSpec(spec: AgentSpec, caller: Caller): AgentSpec {
  if (caller.role === 'pane' && (spec.command || spec.env || spec.allow_unasked_tools)) {
    throw new Refusal(
      'forbidden',
      "A pane's token may start an agent by profile, but not choose its command or environment, or let its tools run unasked.",
    );
  }
  return spec;
}

function digest(token: string): Buffer {
  return createHash('sha256').update(token).digest();
}
