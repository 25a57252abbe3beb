import { z } from 'zod';
import type { PromptSource } from '../../shared/prompts.ts';

const OperatorName = z.enum(['window', 'gateway', 'interlock']);

/** Who asks for something. The operator is the person at the window, or a script with the operator's token. */
export const Caller = z.discriminatedUnion('role', [
  z.object({ role: z.literal('operator'), name: OperatorName }),
  z.object({ role: z.literal('pane'), name: z.string(), paneId: z.string() }),
]);
export type Caller = z.infer<typeof Caller>;

/** A caller, and the path that its prompt comes by. */
export interface Sender {
  readonly caller: Caller;
  readonly source: PromptSource;
  /** Told the submission's id as its paste begins, before any event that names it. */
  pasted?(id: string): void;
}

export const WINDOW: Caller = { role: 'operator', name: 'window' };
export const GATEWAY: Caller = { role: 'operator', name: 'gateway' };
/** Interlock itself, for what it does on a setting that the operator or a pane left with it. */
export const INTERLOCK: Caller = { role: 'operator', name: 'interlock' };

/** The name in lists and logs, where an agent called `window` must not pass for the user. */
export function senderOf({ role, name }: Caller): string {
  return role === 'pane' && OperatorName.safeParse(name).success ? `the agent ${name}` : name;
}
