/** What has happened. */
import { z } from 'zod';
import { type FollowedEvent, type RecordedEvent, TIMELINE_LENGTH } from '../../../shared/events.ts';
import { Refusal } from '../../../shared/refusal.ts';
import type { Registry } from '../../agents/registry.ts';
import type { EventLog } from '../../store/event-log.ts';
import { Agent, Nothing, using } from '../operation.ts';

const { operation, stream } = using<{ agents: Registry; events: EventLog }>();

/** Events have no schema, so this is all that is asked of one from another machine. */
const Recorded = z.object({ id: z.int(), time: z.iso.datetime(), kind: z.string() });

export const EVENTS = {
  'events.get': operation({
    summary: 'The id of the latest event, from which a subscriber can go on without a gap',
    access: 'any',
    input: Nothing,
    output: z.object({ last_id: z.int() }),
    handle: ({ events }) => ({ last_id: events.lastId }),
  }),
  'events.follow': stream({
    summary: 'Follow the event log as server-sent events, from now or from Last-Event-ID',
    access: 'any',
    http: { routes: ['GET /v1/events'], read: ({ headers }) => ({ after: eventIdOf(headers.get('last-event-id')) }) },
    limit: { count: 256, of: 'event subscribers' },
    input: z.object({ after: z.number().min(0).optional() }),
    item: z.custom<FollowedEvent>(),
    // A subscriber is only a place in the log, and is sent more only when it has taken what it has.
    open: ({ events }, { after = Infinity }, send, { signal }) => {
      let place = Math.min(after, events.lastId);
      let isWaiting = false;
      const taken = (): void => {
        isWaiting = false;
        sendNext();
      };
      const sendNext = (): void => {
        const [event] = isWaiting ? [] : events.since(place);
        if (!event) return;
        const missed = event.id - place - 1;
        [place, isWaiting] = [event.id, true];
        if (missed > 0) send({ kind: 'events_missed', count: missed });
        send(event, taken);
      };
      events.on(sendNext, signal);
      sendNext();
    },
  }),
  'timeline.follow': stream({
    summary: "A pane's latest events, oldest first, and then each new one",
    access: 'operator',
    input: Agent,
    item: z.array(z.custom<RecordedEvent>((event) => Recorded.safeParse(event).success)),
    open: ({ agents, events }, { agent }, send, { signal }) => {
      const { id } = agents.get(agent);
      const since = (place: number): RecordedEvent[] => events.since(place).filter(({ agent_id }) => agent_id === id);
      send(since(0).slice(-TIMELINE_LENGTH));
      events.on(({ agent_id }) => agent_id === id && send(since(events.lastId - 1)), signal);
    },
  }),
};

function eventIdOf(header: string | null): number | undefined {
  if (header === null) return undefined;
  if (/^\d+$/.test(header)) return Number(header);
  throw new Refusal('invalid_request', `Last-Event-ID must be a whole number, not "${header}".`);
}
