import { dirname } from 'node:path';
import { z } from 'zod';
import { CommandLine } from '../command-line.ts';
import type { Headless } from '../provider.ts';
import { SYNTAX, withExtension } from './launch.ts';

const Reply = z.object({
  role: z.literal('assistant'),
  content: z.array(z.object({ text: z.string().optional() })),
  stopReason: z.string(),
  errorMessage: z.string().catch('The request failed.'),
});
const Line = z.discriminatedUnion('type', [
  z.object({ type: z.literal('session'), id: z.string() }),
  z.object({ type: z.literal('message_end'), message: Reply }),
  z.object({ type: z.literal('tool_execution_start'), toolName: z.string(), args: z.unknown() }),
]);

export const headless: Headless = {
  runsToolsUnasked: true,
  turn: (command, conversation, prompt) => ({
    command: [...new CommandLine(command, SYNTAX).forRestart(conversation), '--mode', 'json'],
    input: prompt,
  }),
  // The server's command is in the `bin` folder beside `resources`.
  withMcpServer: ({ command }, server) => withExtension(command, dirname(dirname(server.command)), { server }),
  read(raw: unknown): ReturnType<Headless['read']> {
    const { data: line } = Line.safeParse(raw);
    switch (line?.type) {
      case 'session':
        return [{ kind: 'conversation', id: line.id }];
      case 'tool_execution_start':
        return [{ kind: 'tool', text: `${line.toolName} ${JSON.stringify(line.args)}` }];
      case 'message_end': {
        const { content, stopReason, errorMessage } = line.message;
        if (stopReason === 'error') return [{ kind: 'error', text: errorMessage }];
        const text = content.flatMap((part) => part.text ?? []).join('\n');
        return [{ kind: 'recovered' }, ...(text ? [{ kind: 'message', text } as const] : [])];
      }
      default:
        return [];
    }
  },
};
