/** Whether anyone is at the window. It may have the focus all through a lunch. */
import { create } from 'zustand';

/** Long enough to watch a short turn without touching anything. */
const AWAY_AFTER_MS = 60_000;
const INPUT_EVENTS = ['keydown', 'pointerdown', 'wheel'] as const;

/** `arrived` lasts from the page's loading until the user's first key or click. */
export const usePresence = create<'arrived' | 'acting' | 'away'>(() => 'arrived');

/** Follows the user's input for as long as the page lives. */
export function followPresence(): void {
  const leave = (): void => usePresence.setState('away', true);
  let leaving = setTimeout(leave, AWAY_AFTER_MS);
  const act = (): void => {
    clearTimeout(leaving);
    leaving = setTimeout(leave, AWAY_AFTER_MS);
    usePresence.setState('acting', true);
  };
  for (const type of INPUT_EVENTS) window.addEventListener(type, act, { capture: true, passive: true });
  window.addEventListener('blur', leave);
}
