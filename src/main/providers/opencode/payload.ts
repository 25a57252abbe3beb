/** What our plugin posts: some of opencode's own events as they are, and its own summaries of others. */
import { z } from 'zod';
import { maybeText } from '../hook-payload.ts';
import { maybeAmount } from '../limits.ts';

const Fields = z.record(z.string(), z.unknown()).catch({});
const text = z.string().catch('');

export const SessionError = z.object({
  name: text,
  data: z
    .object({ message: maybeText, statusCode: z.number().nullable().catch(null) })
    .nullable()
    .catch(null),
});
type SessionError = z.infer<typeof SessionError>;

/** Only the type is required, since versions differ. */
export const Payload = z.object({
  type: z.string().min(1),
  sessionID: maybeText,
  text,
  /** For a `retry`, why, and the date of the next try. */
  status: z.object({ type: z.string(), message: text, next: maybeAmount }).nullable().catch(null),
  tokens: maybeAmount,
  window: maybeAmount,
  cost: maybeAmount,
  error: SessionError.nullable().catch(null),
  callID: text,
  messageID: text,
  toolName: z.string().catch('a tool'),
  args: Fields,
  /** A permission request or a question has an `id`, which its answer gives as `requestID`. */
  id: text,
  requestID: text,
  reply: maybeText,
  /** In a request, the call that makes it. */
  tool: z.object({ callID: z.string() }).nullable().catch(null),
  permission: z.string().catch('a tool'),
  patterns: z.array(z.string()).catch([]),
  /** The patterns that "Allow always" would allow. */
  always: z.array(z.string()).catch([]),
  metadata: Fields,
  questions: z.array(Fields).catch([]),
  /** With the offer to leave plan mode, the text of the plan's file. */
  plan: text,
});
export type Payload = z.infer<typeof Payload>;

export function describeError({ name, data }: SessionError): string {
  return [data?.statusCode, data?.message ?? name].filter(Boolean).join(' ');
}
