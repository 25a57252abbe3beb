/** What the palette remembers: the prompt being written, earlier prompts, and what was used last. */
import { z } from 'zod';
import { AdmissionPolicy } from './prompts.ts';

/** Sent now under a policy, or handed to the durable queue. */
export const SendMode = z.enum([...AdmissionPolicy.options, 'queue']);
export type SendMode = z.infer<typeof SendMode>;

/** What became of a prompt at one agent. Only `refused` proves that the agent has none of it. */
export const Receipt = z.object({
  agent: z.string(),
  outcome: z.enum(['sent', 'queued', 'unconfirmed', 'parked', 'refused']),
  message: z.string(),
});
export type Receipt = z.infer<typeof Receipt>;

export const PromptDraft = z.object({
  text: z.string(),
  recipients: z.array(z.string()),
  /** Null until the user chooses one. */
  mode: SendMode.nullable(),
  /** From the attempts so far, one for each agent. */
  receipts: z.array(Receipt),
});
export type PromptDraft = z.infer<typeof PromptDraft>;

export const EMPTY_DRAFT: PromptDraft = { text: '', recipients: [], mode: null, receipts: [] };

export const PaletteMemory = z.object({
  draft: PromptDraft,
  history: z.array(z.string()).describe('Earlier prompts, newest first'),
  recent: z.array(z.string()).describe('The items that were used last, newest first'),
});
export type PaletteMemory = z.infer<typeof PaletteMemory>;

export function isDelivered({ outcome }: Receipt): boolean {
  return outcome === 'sent' || outcome === 'queued';
}
