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
  attempt: z
    .string()
    .optional()
    .describe('Set until another machine has taken the text. Sent with it again, a text arrives once'),
});
export type Receipt = z.infer<typeof Receipt>;

/** The user's prompt, on its way to one agent. */
export const Parcel = z.object({
  agent: z.string(),
  text: z.string().min(1),
  mode: SendMode,
  attempt: z
    .string()
    .max(64)
    .optional()
    .describe('The same text under the same attempt is sent once, in whatever mode'),
  only_to_agent: z.boolean().optional().describe('Refuse if the pane is a plain shell, which would run the text'),
});
export type Parcel = z.infer<typeof Parcel>;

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

/** Sending the text again cannot give it to the agent twice. */
export function isSafeToResend({ outcome, attempt }: Receipt): boolean {
  return outcome === 'refused' || attempt !== undefined;
}

export function isDelivered({ outcome }: Receipt): boolean {
  return outcome === 'sent' || outcome === 'queued';
}
