/** What a pane is opened from, in the form in which one core leaves it to the next. */
import { randomBytes } from 'node:crypto';
import type { Clock } from '../../shared/clock.ts';
import type { Profiles } from '../providers/profiles.ts';
import type { Memory } from '../store/memory.ts';
import type { Plan, SavedPane } from './starter.ts';

export interface Opening {
  /** What it was started from. */
  readonly origin: SavedPane;
  readonly plan: Plan;
  readonly token: string;
}

type KeptOpening = Omit<Opening, 'plan'> & {
  readonly plan: Omit<Plan, 'provider' | 'headless'> & { readonly profile: string; readonly isHeadless: boolean };
};

export function newOpening(memory: Memory, origin: SavedPane, plan: Plan): Opening {
  const { provider, headless, ...rest } = plan;
  const token = randomBytes(24).toString('hex');
  const kept = { origin, token, plan: { ...rest, profile: provider.id, isHeadless: headless !== null } };
  memory.once<KeptOpening>('opening', () => kept);
  return { origin, plan, token };
}

/** Null for a pane that the last core was closing. */
export function inheritedOpening(memory: Memory, profiles: Profiles): Opening | null {
  const kept = memory.once<KeptOpening | null>('opening', () => null);
  if (!kept || memory.once('is closing', () => false)) return null;
  const { profile, isHeadless, ...rest } = kept.plan;
  const provider = profiles.ofRunning(profile);
  return { ...kept, plan: { ...rest, provider, headless: (isHeadless && provider.headless) || null } };
}

/**
 * A pane's own time, which stands still while no core runs. So the moments in its memory stay true, and a gap in which
 * nobody listened is never taken for an agent's silence.
 */
export function paneClock(clock: Clock, memory: Memory): Clock {
  let offset = 0;
  const now = (): number => clock.now() + offset;
  offset = memory.keep('time', () => ({ now: now() })).now - clock.now();
  return { now, after: clock.after };
}
