import { z } from 'zod';
import { CommandLine } from '../command-line.ts';
import type { Headless, HeadlessCommand, HeadlessOutput, Launch } from '../provider.ts';
import { resume, SYNTAX } from './launch.ts';
import { headlessMcpFlags } from './mcp.ts';

const Item = z.object({
  type: z.string(),
  text: z.string().default(''),
  command: z.string().optional(),
  status: z.string().optional(),
});
const Line = z.discriminatedUnion('type', [
  z.object({ type: z.literal('thread.started'), thread_id: z.string() }),
  z.object({ type: z.literal('item.completed'), item: Item }),
  z.object({ type: z.literal('turn.failed'), error: z.object({ message: z.string() }) }),
]);

export const headless: Headless = {
  runsToolsUnasked: false,
  turn(command, conversation, prompt): HeadlessCommand {
    const exec = [...resume(command, null), 'exec', '--json', '--skip-git-repo-check'];
    return { command: [...exec, ...(conversation ? ['resume', conversation] : []), '-'], input: prompt };
  },
  withMcpServer(invocation, server): Launch {
    const line = new CommandLine(invocation.command, SYNTAX);
    return { command: line.with(headlessMcpFlags(line, invocation, server)), env: {} };
  },
  read(raw: unknown): HeadlessOutput[] {
    const { data: line } = Line.safeParse(raw);
    switch (line?.type) {
      case 'thread.started':
        return [{ kind: 'conversation', id: line.thread_id }];
      case 'item.completed': {
        const { type, text, command, status } = line.item;
        if (type === 'agent_message') return [{ kind: 'message', text }];
        return status ? [{ kind: 'tool', text: `${command ?? type} (${status})` }] : [];
      }
      case 'turn.failed':
        return [{ kind: 'error', text: line.error.message }];
      default:
        return [];
    }
  },
};
