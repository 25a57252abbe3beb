/** Timing a change of state as the window and the queue learn of it, by its event. */
import { waitFor } from '../../src/main/orchestration/waits.ts';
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
  const start = performance.now();
  const caused = cause();
  const pane = core.agents.get(paneId);
  await waitFor([core.agents.changed], AbortSignal.timeout(LIMIT_MS), () => holds(pane.state()) || null);
  const elapsed = performance.now() - start;
  await caused;
  return elapsed;
}
