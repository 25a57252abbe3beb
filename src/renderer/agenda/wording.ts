/** A queue and its reminders, in a few words. */
import type { ReminderView } from '../../shared/reminders.ts';
import type { RequestView } from '../../shared/requests.ts';

export const UNIT_SECONDS = { days: 86_400, hours: 3600, minutes: 60, seconds: 1 };
export type Unit = keyof typeof UNIT_SECONDS;

const STATES: Partial<Record<RequestView['state'], string>> = {
  submitting: 'Sending',
  parked: 'Parked',
  running: 'Running',
  uncertain: 'Uncertain',
  failed: 'Failed',
};

export function describeEntry({ state, paused, source, sender }: RequestView): string {
  const standing = STATES[state] ?? (paused ? 'Paused' : 'Waiting');
  return [standing, source !== 'queue' && source, originOf(sender)].filter(Boolean).join(' · ');
}

export function describeReminder(reminder: ReminderView): string {
  const { interval_seconds: interval, paused, request_id, next_due_at_utc, sender } = reminder;
  const next = interval === null && request_id !== null ? 'In the queue' : shortTime(next_due_at_utc);
  const rhythm = interval === null ? 'once' : `every ${duration(interval)}`;
  return [paused ? 'Paused' : next, rhythm, originOf(sender)].filter(Boolean).join(' · ');
}

/** The date is left out for today. */
export function shortTime(iso: string): string {
  const time = new Date(iso);
  const isToday = time.toDateString() === new Date().toDateString();
  return time.toLocaleString([], { dateStyle: isToday ? undefined : 'medium', timeStyle: 'short' });
}

/** A title for text that has none. */
export function headline(text: string): string {
  return text.trim().match(/.{0,80}/u)?.[0] ?? '';
}

function duration(seconds: number): string {
  const [unit, size] = Object.entries(UNIT_SECONDS).find(([, size]) => seconds % size === 0) ?? ['seconds', 1];
  return seconds === size ? unit.slice(0, -1) : `${seconds / size} ${unit}`;
}

function originOf(sender: string): string | null {
  if (sender === 'window' || sender === 'interlock') return null;
  return sender === 'gateway' ? 'from a script' : `from ${sender}`;
}
