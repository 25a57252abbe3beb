/** Who is calling, and whether they may. */
import { createHash, timingSafeEqual } from 'node:crypto';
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

function digest(token: string): Buffer {
  return createHash('sha256').update(token).digest();
}
