/** A pane's latest events, newest first. */
import { type ReactNode, useEffect, useMemo, useState } from 'react';
import { type RecordedEvent, TIMELINE_LENGTH } from '../../shared/events.ts';
import { listen } from '../app/bridge.ts';
import { storyOf } from './story.ts';
import { describeEvent } from './wording.ts';

const CLOCK = { timeStyle: 'medium', hourCycle: 'h23' } as const;

/** Oldest first. The core sends them only while this is in use. */
export function useEvents(agent: string): RecordedEvent[] {
  const [events, setEvents] = useState<RecordedEvent[]>([]);
  useEffect(() => {
    const add = (news: RecordedEvent[]): void => setEvents((known) => [...known, ...news].slice(-TIMELINE_LENGTH));
    return listen('timeline.follow', { agent }, add, () => setEvents([]));
  }, [agent]);
  return events;
}

export function Timeline({ events }: { events: RecordedEvent[] }): ReactNode {
  const entries = useMemo(
    () =>
      storyOf(events)
        .toReversed()
        .map((event) => <Entry key={event.id} event={event} />),
    [events],
  );
  return (
    <section className="timeline">
      <h3>Timeline</h3>
      <ul aria-label="Timeline">{entries}</ul>
      {events.length === TIMELINE_LENGTH && <p className="note">Earlier events are in events.jsonl.</p>}
    </section>
  );
}

export function Time({ of: { time } }: { of: RecordedEvent }): ReactNode {
  return (
    <time dateTime={time} title={time}>
      {new Date(time).toLocaleTimeString(undefined, CLOCK)}
    </time>
  );
}

function Entry({ event }: { event: RecordedEvent }): ReactNode {
  const { text, note, tone } = describeEvent(event);
  return (
    <li data-tone={tone}>
      <Time of={event} />
      <div>
        {text}
        {note && <p className="note">{note}</p>}
      </div>
    </li>
  );
}
