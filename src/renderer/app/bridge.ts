/** The page's side of the IPC contract. */
import type { Bridge, Reply, Request, RequestName } from '../../shared/ipc.ts';
import { Refusal } from '../../shared/refusal.ts';

declare global {
  interface Window {
    interlock: Bridge;
  }
}

export const { listen, platform } = window.interlock;

/** Throws the main process's `Refusal` when it declines. */
export async function request<Name extends RequestName>(name: Name, body: Request<Name>): Promise<Reply<Name>> {
  const outcome = await window.interlock.request(name, body);
  if (outcome.ok) return outcome.value;
  throw new Refusal(outcome.code, outcome.message, outcome.details);
}

/** For a request with no reply worth waiting for. It can be refused only because its pane has just gone. */
export function tell<Name extends RequestName>(name: Name, body: Request<Name>): void {
  void window.interlock.request(name, body);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
