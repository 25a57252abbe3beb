/** An agent's screen rules: an ordered table, in which the first rule that holds names the reading and its activity. */
import { type Reading, UNRECOGNISED } from './reading.ts';

/** The parts of a reading that are seen directly, whichever rule holds. */
export type Seen = Omit<Reading, 'rule' | 'activity'>;

/** `View` is `seen`, and whatever else one agent's rules need to know of a frame. */
export interface Rule<View> {
  readonly name: string;
  readonly activity: Reading['activity'];
  readonly when: (view: View) => unknown;
}

/** Any dialog blocks the agent. */
export function dialogRules(agent: string): Rule<{ readonly seen: Seen }>[] {
  return [
    { name: `${agent}.permission`, activity: 'blocked', when: ({ seen }) => seen.dialog?.kind === 'permission' },
    { name: `${agent}.question`, activity: 'blocked', when: ({ seen }) => seen.dialog?.kind === 'question' },
    { name: `${agent}.plan`, activity: 'blocked', when: ({ seen }) => seen.dialog?.kind === 'plan' },
    { name: `${agent}.trust`, activity: 'blocked', when: ({ seen }) => seen.dialog?.kind === 'trust' },
    { name: `${agent}.dialog`, activity: 'blocked', when: ({ seen }) => seen.dialog },
  ];
}

/** The signal comes from the title or a status escape, so it is reported even where no rule knows the screen. */
export function applyRules<View extends { readonly seen: Seen }>(rules: readonly Rule<View>[], view: View): Reading {
  const rule = rules.find(({ when }) => when(view));
  if (!rule) return { ...UNRECOGNISED, signal: view.seen.signal };
  return { ...view.seen, rule: rule.name, activity: rule.activity };
}
