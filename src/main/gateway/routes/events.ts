import { Refusal } from '../../../shared/refusal.ts';
import type { EventLog } from '../../store/event-log.ts';
import { type Route, route } from '../route.ts';

export const eventRoutes: Route[] = [
  route({
    method: 'GET',
    path: '/v1/events',
    summary: 'Follow the event log as server-sent events, from now or from Last-Event-ID',
    access: 'any',
    seats: { count: 256, of: 'event subscribers' },
    handle: ({ events, http }) => {
      const after = http.req.header('last-event-id') ?? String(events.lastId);
      if (!/^\d+$/.test(after))
        throw new Refusal('invalid_request', `Last-Event-ID must be a whole number, not "${after}".`);
      const headers = { 'content-type': 'text/event-stream', 'cache-control': 'no-cache' };
      return new Response(feed(events, Math.min(Number(after), events.lastId)), { headers });
    },
  }),
];

/** A subscriber is only a place in the log, and is sent more only when it has read what it has. */
function feed(events: EventLog, after: number): ReadableStream<Uint8Array> {
  let sent = after;
  let wake = (): void => {};
  const onEvent = (): void => wake();
  return new ReadableStream({
    start(stream): void {
      events.on('event', onEvent);
      stream.enqueue(Buffer.from(': connected\n\n'));
    },
    async pull(stream): Promise<void> {
      if (sent === events.lastId) {
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
      }
      const [event] = events.since(sent);
      if (!event) return;
      const missed = event.id - sent - 1;
      if (missed > 0)
        stream.enqueue(Buffer.from(`data: ${JSON.stringify({ kind: 'events_missed', count: missed })}\n\n`));
      stream.enqueue(Buffer.from(`id: ${event.id}\ndata: ${JSON.stringify(event)}\n\n`));
      sent = event.id;
    },
    cancel(): void {
      events.off('event', onEvent);
    },
  });
}
