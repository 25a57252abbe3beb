/** What agents say of a usage limit in words: that they have hit one, and when it resets. */
import { z } from 'zod';
import type { Dialog } from './reading.ts';

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];

/** "resets 8:11am (Europe/Paris)", "Try again at Jan 2nd, 2027 8:11 AM" or "Access resets at 8:11 AM GMT+1". */
const RESET = new RegExp(
  String.raw`\b(?:resets|try again|automatically)(?: at| on)? ` +
    String.raw`(?:(?<month>${MONTHS.join('|')})\w* (?<day>\d\d?)(?:st|nd|rd|th)?,?(?: (?<year>\d{4}),?)?(?: at)? )?` +
    String.raw`(?<hour>1[0-2]|[1-9])(?::(?<minute>[0-5]\d))? ?(?<half>[ap])m\b(?<rest>.*)`,
  'i',
);
const ZONE = /^ (?:\(([^)]+)\)|([A-Z]{2,5}(?:[+-][\d:]+)?)\b)/;

/** A time is given to the minute, so one that has only just passed is still today's. */
const JUST_PASSED_MS = 120_000;

/** A count or an amount in an agent's report, which reads as null when it is missing or makes no sense. */
export const maybeAmount = z.number().nonnegative().nullable().catch(null);

/** Milliseconds since 1970 as a date, or null for a number that is no date. */
export function isoDate(ms: number | null): string | null {
  return ms === null ? null : new Date(ms).toJSON();
}

/** The words of a dialog that says a limit is reached. Null for any other dialog. */
export function limitWordsOf(dialog: Dialog | null): string | null {
  const isLimit = dialog?.kind === 'other' && /^\W*usage limit reached\b/i.test(dialog.title);
  return isLimit ? `${dialog.title} ${dialog.detail}` : null;
}

/** The reset that these words name, as of `now`. Null if they name none, or name it in a time zone that is not ours. */
export function resetTimeIn(words: string, now: number): string | null {
  const said = RESET.exec(words.replace(/\s+/g, ' '))?.groups;
  if (!said) return null;
  const time = new Date(now);
  if (said.month) {
    const year = Number(said.year ?? time.getFullYear());
    time.setFullYear(year, MONTHS.indexOf(said.month.toLowerCase()), Number(said.day));
  }
  time.setHours((Number(said.hour) % 12) + (said.half?.toLowerCase() === 'p' ? 12 : 0), Number(said.minute ?? 0), 0, 0);
  if (!said.year && time.getTime() < now - JUST_PASSED_MS) {
    if (said.month) time.setFullYear(time.getFullYear() + 1);
    else time.setDate(time.getDate() + 1);
  }
  const [, place, abbreviation] = ZONE.exec(said.rest ?? '') ?? [];
  const zone = place ?? abbreviation;
  return zone === undefined || namesOfOurZone(time).includes(zone) ? time.toISOString() : null;
}

function namesOfOurZone(time: Date): (string | undefined)[] {
  const format = new Intl.DateTimeFormat('en-US', { timeZoneName: 'short' });
  const abbreviation = format.formatToParts(time).find(({ type }) => type === 'timeZoneName')?.value;
  return [format.resolvedOptions().timeZone, abbreviation];
}
