/** Other machines, and how the link to each stands. */
import { z } from 'zod';
import { HOST_NAME_RULE, isHostName } from './host-names.ts';

export const HostName = z.string().refine(isHostName, HOST_NAME_RULE);

export const SshQuestion = z.object({
  id: z.string(),
  text: z.string().describe("In ssh's own words"),
  kind: z.enum(['secret', 'yes_or_no', 'notice']).describe('A notice, such as to touch a key, takes no answer'),
});
export type SshQuestion = z.infer<typeof SshQuestion>;

export const HostState = z.enum([
  'connecting',
  'connected',
  // The link has broken, and is tried again and again. In the states below, nothing happens until the user acts.
  'unreachable',
  'needs_sign_in',
  'needs_install',
  'installing',
  'failed',
  'disconnected',
]);
export type HostState = z.infer<typeof HostState>;

export const HostView = z.object({
  name: z.string(),
  state: HostState,
  detail: z.string().nullable().describe('Why it is in this state, or what ssh has said meanwhile'),
  question: SshQuestion.nullable(),
  link: z.string().nullable().describe('Set while it is connected, and different each time'),
  home: z.string().nullable().describe('The home folder there, once it is known'),
});
export type HostView = z.infer<typeof HostView>;

/** A call that was not sent, or not answered, because of the link. */
export function describeOutage({ name, state }: Pick<HostView, 'name' | 'state'>): string {
  return state === 'unreachable' ? `${name} is unreachable.` : `${name} is not connected.`;
}
