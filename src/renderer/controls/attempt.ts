import { useRef, useState } from 'react';
import { messageOf } from '../app/bridge.ts';

interface Attempt {
  /** Does nothing while the last one is under way, so that a second press sends nothing twice. */
  attempt(work: () => Promise<unknown>): void;
  busy: boolean;
  /** Why the last one failed. */
  problem: string | undefined;
}

/** What a form asks of the main process, with the refusal to show beside it. */
export function useAttempt(): Attempt {
  // State alone would be stale for a press that comes before the next render.
  const underWay = useRef(false);
  const [outcome, setOutcome] = useState<{ busy: boolean; problem?: string }>({ busy: false });
  const attempt = async (work: () => Promise<unknown>): Promise<void> => {
    if (underWay.current) return;
    underWay.current = true;
    setOutcome({ busy: true });
    const problem = await work().then(() => undefined, messageOf);
    underWay.current = false;
    setOutcome({ busy: false, problem });
  };
  return { attempt, busy: outcome.busy, problem: outcome.problem };
}
