/** The process that owns the panes. */
import { z } from 'zod';

export const CoreView = z.object({
  pid: z.int(),
  version: z.string(),
  kind: z.enum(['window', 'serve', 'background']).describe('A background core gives way to `open` or `serve`'),
  keeper_pid: z.int().nullable().describe('Null while there is no keeper, and the panes would end with the core'),
  panes: z.int(),
  failed_successor: z
    .object({ pid: z.int(), detail: z.string() })
    .nullable()
    .describe('The last core that was to take over from this one, and did not'),
});
export type CoreView = z.infer<typeof CoreView>;
