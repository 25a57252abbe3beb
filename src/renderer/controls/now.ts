import { useEffect, useReducer } from 'react';

/** A timer stands still while the machine sleeps, so none is trusted for longer than this. */
const LONGEST_WAIT_MS = 60_000;

/** The date, for a component that must be drawn again as each of these times passes. */
export function useNow(times: readonly (string | null)[]): number {
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  const now = Date.now();
  const next = Math.min(...times.map((time) => Date.parse(time ?? '')).filter((time) => time > now));
  useEffect(() => {
    if (next === Infinity) return;
    const timer = setTimeout(redraw, Math.min(next - Date.now(), LONGEST_WAIT_MS));
    return () => clearTimeout(timer);
  });
  return now;
}
