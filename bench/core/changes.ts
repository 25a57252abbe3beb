/** Timing a change of state as the window and the queue learn of it, by its event. */
import { on } from 'node:events';
import type { AgentState } from '../../src/shared/state.ts';
import type { Gateway } from '../../test/support/gateway.ts';

const LIMIT_MS = 30_000;

/** The milliseconds from the start of `cause` until the pane's state first `holds`. */
export async function timeUntil(
  { core }: Gateway,
  paneId: string,
  holds: (state: AgentState) => boolean,
  cause: () => unknown,
): Promise<number> {
  const changes = on(core.agents, 'changed', { signal: AbortSignal.timeout(LIMIT_MS) });
  const start = performance.now();
  const caused = cause();
  for await (const [pane] of changes) if (pane.id === paneId && holds(pane.state())) break;
  const elapsed = performance.now() - start;
  await caused;
  return elapsed;
}
