/** The JSON lines that Claude Code prints when it runs headless, and Qwen Code after its example. */
import { z } from 'zod';
import type { HeadlessOutput } from './provider.ts';

const Block = z.object({ text: z.string().optional(), name: z.string().optional(), input: z.unknown().optional() });
const Line = z.discriminatedUnion('type', [
  z.object({ type: z.literal('system'), subtype: z.string(), session_id: z.string(), message: z.string().optional() }),
  // A sub-agent's messages name the call that started it.
  z.object({
    type: z.literal('assistant'),
    parent_tool_use_id: z.null().optional(),
    message: z.object({ content: z.array(Block) }),
  }),
  // Only a model's failure has a `result`. Any other, such as a conversation that is gone, is in `errors`.
  z.object({
    type: z.literal('result'),
    is_error: z.literal(true),
    subtype: z.string().default(''),
    result: z.string().default(''),
    errors: z.array(z.string()).catch([]),
    error: z.object({ message: z.string() }).nullable().catch(null),
  }),
]);

export function readMessageLine(raw: unknown): HeadlessOutput[] {
  const { data: line } = Line.safeParse(raw);
  switch (line?.type) {
    case 'system':
      if (line.subtype === 'permission_denied') return [{ kind: 'tool', text: `Denied: ${line.message}` }];
      return line.subtype === 'init' ? [{ kind: 'conversation', id: line.session_id }] : [];
    case 'assistant':
      return line.message.content.flatMap(({ text, name, input }): HeadlessOutput[] => {
        if (name) return [{ kind: 'tool', text: `${name} ${JSON.stringify(input)}` }];
        return text ? [{ kind: 'message', text }] : [];
      });
    case 'result':
      return [{ kind: 'error', text: line.result || line.error?.message || line.errors.join('\n') || line.subtype }];
    default:
      return [];
  }
}
