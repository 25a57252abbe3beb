/** Keys come first. Redrawing a whole terminal holds their echo up, so one that floods does it less often meanwhile. */

/** Somebody is typing for this long after a key. */
const TYPING_MS = 400;
const LONGEST_DELAY_MS = 1200;

let last = { agent: '', at: -Infinity };

export function noteKey(agent: string): void {
  last = { agent, at: performance.now() };
}

/** Resolves once nobody types in another pane than this one, or after a second or so. */
export async function afterTypingElsewhere(agent: string): Promise<void> {
  const latest = performance.now() + LONGEST_DELAY_MS;
  const left = (): number => (last.agent === agent ? 0 : Math.min(last.at + TYPING_MS, latest) - performance.now());
  while (left() > 0) await new Promise((resolve) => setTimeout(resolve, left()));
}
