/** Long work is done in slices, since this thread also serves every terminal. */

const waiting: (() => void)[] = [];

/**
 * Resolves when the caller may do one slice, of some milliseconds. Each turn of the event loop has room for one slice
 * among all callers: with a plain `setImmediate`, sixteen jobs would hold up the terminals for sixteen slices.
 */
export function nextSlice(): Promise<void> {
  return new Promise((resolve) => {
    if (waiting.push(resolve) === 1) setImmediate(releaseOne);
  });
}

function releaseOne(): void {
  waiting.shift()?.();
  if (waiting.length > 0) setImmediate(releaseOne);
}
