import type { ReactNode } from 'react';

const FORMATS = {
  today: { timeStyle: 'short' },
  thisYear: { day: 'numeric', month: 'short' },
  earlier: { dateStyle: 'medium' },
} as const;

/** A moment, in as few words as tell it from now. */
export function When({ time }: { time: string }): ReactNode {
  const [then, now] = [new Date(time), new Date()];
  const isToday = then.toDateString() === now.toDateString();
  const format = isToday ? 'today' : then.getFullYear() === now.getFullYear() ? 'thisYear' : 'earlier';
  return (
    <time dateTime={time} title={then.toLocaleString()}>
      {then.toLocaleString(undefined, FORMATS[format])}
    </time>
  );
}
