/** Keys come first. Redrawing a whole terminal holds their echo up, so one that floods does it seldom meanwhile, between two keys. */

/** Somebody is typing for this long after a key. */
const TYPING_MS = 400;
const LEAST_DELAY_MS = 1000;
/** A key's echo has come by then, and the next key is as far off as it will be. */
const ECHO_MS = 10;

let last = { agent: '', at: -Infinity };
let nextKey = Promise.withResolvers<void>();

export function noteKey(agent: string): void {
  last = { agent, at: performance.now() };
  nextKey.resolve();
  nextKey = Promise.withResolvers();
}

/** Resolves once nobody types in another pane than this one, or else just after a key in a second or so. */
export async function afterTypingElsewhere(agent: string): Promise<void> {
  const due = performance.now() + LEAST_DELAY_MS;
  const left = (): number => (last.agent === agent ? 0 : last.at + TYPING_MS - performance.now());
  while (left() > 0) {
    if (last.at >= due) return pause(ECHO_MS);
    await Promise.race([nextKey.promise, pause(left())]);
  }
}

function pause(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
