/** A reminder as it is stored, and when it is due. */
import { z } from 'zod';
import { Addressee } from '../../../shared/agents.ts';
import { type ReminderSpec, ReminderView } from '../../../shared/reminders.ts';
import { Caller, senderOf } from '../../rights/caller.ts';

export const Reminder = ReminderView.omit({ reminder_id: true, sender: true, next_due_at_utc: true }).extend({
  id: z.string(),
  agent_id: z.string(),
  /** Whose words the prompt is, whoever changes the reminder later. */
  caller: Caller,
  due: z.number(),
  /** It was the operator who paused it. */
  held: z.boolean().optional(),
  addressee: Addressee.optional(),
});
export type Reminder = z.infer<typeof Reminder>;

type Schedule = Omit<Reminder, 'id' | 'agent_id' | 'caller' | 'created_at_utc'>;

export function scheduled(spec: ReminderSpec, now: number): Schedule {
  const { start_after_seconds, deliver_at_utc, interval_seconds = null, ...rest } = spec;
  const due = deliver_at_utc ? Date.parse(deliver_at_utc) : now + (start_after_seconds ?? 0) * 1000;
  return { ...rest, interval_seconds, due, request_id: null, detail: null };
}

/** Whether its time, when it comes, puts anything in the queue. */
export function isArmed({ paused, mode, request_id }: Reminder): boolean {
  return !paused && (mode === 'repeat' || request_id === null);
}

/** A repeat keeps its rhythm, and skips the times that it missed. */
export function dueAfter({ due, interval_seconds }: Reminder, now: number): number {
  if (interval_seconds === null) return due;
  const interval = interval_seconds * 1000;
  return due + (Math.floor((now - due) / interval) + 1) * interval;
}

export function viewOf({
  id,
  agent_id: _agent,
  held: _held,
  addressee: _addressee,
  caller,
  due,
  ...shown
}: Reminder): ReminderView {
  return { reminder_id: id, sender: senderOf(caller), next_due_at_utc: new Date(due).toISOString(), ...shown };
}
