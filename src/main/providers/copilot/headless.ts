import { z } from 'zod';
import { CommandLine } from '../command-line.ts';
import type { Headless, HeadlessCommand, HeadlessOutput, Launch } from '../provider.ts';
import { mcpFlags, SYNTAX } from './launch.ts';

const Line = z.discriminatedUnion('type', [
  z.object({ type: z.literal('result'), sessionId: z.string() }),
  z.object({
    type: z.literal('assistant.message'),
    // A sub-agent's words are no reply.
    agentId: z.undefined().optional(),
    data: z.object({ content: z.string().min(1) }),
  }),
  z.object({
    type: z.literal('tool.execution_start'),
    data: z.object({ toolName: z.string(), arguments: z.unknown() }),
  }),
  z.object({ type: z.literal('session.error'), data: z.object({ message: z.string() }) }),
]);

export const headless: Headless = {
  runsToolsUnasked: false,
  turn(command, conversation, prompt): HeadlessCommand {
    const flags = new CommandLine(command, SYNTAX).forRestart(conversation);
    return { command: [...flags, '--output-format', 'json'], input: prompt };
  },
  withMcpServer: ({ command }, server): Launch => ({
    command: new CommandLine(command, SYNTAX).with(mcpFlags(server)),
    env: {},
  }),
  read(raw: unknown): HeadlessOutput[] {
    const { data: line } = Line.safeParse(raw);
    switch (line?.type) {
      case 'result':
        return [{ kind: 'conversation', id: line.sessionId }];
      case 'assistant.message':
        return [{ kind: 'message', text: line.data.content }];
      case 'tool.execution_start':
        return [{ kind: 'tool', text: `${line.data.toolName} ${JSON.stringify(line.data.arguments)}` }];
      case 'session.error':
        return [{ kind: 'error', text: line.data.message }];
      default:
        return [];
    }
  },
};
