/** Prompts that the user or a project keeps in plain files. */

import { z } from 'zod';
import { Hosted } from './hosted.ts';

export const PromptOrigin = z.enum(['user', 'project']);
export type PromptOrigin = z.infer<typeof PromptOrigin>;

export const SavedPrompt = z.object({ name: z.string(), origin: PromptOrigin, file: Hosted, text: z.string() });
export type SavedPrompt = z.infer<typeof SavedPrompt>;

export const SavedPromptList = z.object({
  prompts: z.array(SavedPrompt).describe("The user's, and then the project's"),
  errors: z.array(z.object({ file: Hosted, message: z.string() })).describe('The files that could not be used'),
});
export type SavedPromptList = z.infer<typeof SavedPromptList>;

export const PromptToSave = z.object({
  name: z
    .string()
    .trim()
    .min(1)
    .max(60)
    .regex(/^(?!\.)[^/\\\p{C}]*$/u, 'cannot begin with a dot, or hold a slash or a control character'),
  text: z.string(),
  origin: PromptOrigin.default('user'),
  cwd: Hosted.default('~').describe('A folder of the project'),
  replace: z.boolean().default(false).describe('Write over a prompt of that name'),
});
export type PromptToSave = z.infer<typeof PromptToSave>;
