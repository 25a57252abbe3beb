import { z } from 'zod';
import { CommandLine } from '../command-line.ts';
import type { Headless, HeadlessCommand, HeadlessOutput, Launch } from '../provider.ts';
import { SYNTAX } from './launch.ts';
import { mcpFlags } from './mcp.ts';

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
  }),
]);

export const headless: Headless = {
  runsToolsUnasked: false,
  turn(command, conversation, prompt): HeadlessCommand {
    const flags = new CommandLine(command, SYNTAX).forRestart(conversation);
    return { command: [...flags, '--print', '--output-format', 'stream-json', '--verbose'], input: prompt };
  },
  withMcpServer(invocation, server): Launch {
    const line = new CommandLine(invocation.command, SYNTAX);
    return { command: line.with(mcpFlags(line, invocation, server)), env: {} };
  },
  read(raw: unknown): HeadlessOutput[] {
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
        return [{ kind: 'error', text: line.result || line.errors.join('\n') || line.subtype }];
      default:
        return [];
    }
  },
};
