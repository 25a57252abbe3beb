/** A provider's screen rules are an ordered table over what it saw. The first that holds names the reading. */
import { type Reading, UNRECOGNISED } from './reading.ts';

export interface Rule<View> {
  readonly name: string;
  readonly activity: Reading['activity'];
  readonly when: (view: View) => unknown;
}

/** The parts of a reading that are seen directly, whichever rule holds. */
export type Seen = Omit<Reading, 'rule' | 'activity'>;

/** A status signal is no part of the picture, so it is reported even where no rule knows the screen. */
export function judge<View extends { readonly seen: Seen }>(rules: readonly Rule<View>[], view: View): Reading {
  const rule = rules.find(({ when }) => when(view));
  if (!rule) return { ...UNRECOGNISED, signal: view.seen.signal };
  return { ...view.seen, rule: rule.name, activity: rule.activity };
}
