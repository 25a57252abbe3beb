import { z } from 'zod';
import { CommandLine } from '../command-line.ts';
import type { Headless, HeadlessCommand, HeadlessOutput } from '../provider.ts';
import { SYNTAX } from './launch.ts';

const Call = z.object({ function: z.object({ name: z.string(), arguments: z.string() }) });
const Line = z.discriminatedUnion('role', [
  z.object({ role: z.literal('meta'), session_id: z.string() }),
  z.object({ role: z.literal('assistant'), content: z.string().nullish(), tool_calls: z.array(Call).default([]) }),
]);

export const headless: Headless = {
  runsToolsUnasked: true,
  // Kimi reads no prompt from its standard input. Joined to its flag, a prompt cannot pass for another flag.
  turn(command, conversation, prompt): HeadlessCommand {
    const flags = new CommandLine(command, SYNTAX).forRestart(conversation);
    return { command: [...flags, '--output-format', 'stream-json', `--prompt=${prompt}`], input: '' };
  },
  read(raw: unknown): HeadlessOutput[] {
    const { data: line } = Line.safeParse(raw);
    if (!line) return [];
    if (line.role === 'meta') return [{ kind: 'conversation', id: line.session_id }];
    const calls = line.tool_calls.map(
      ({ function: call }): HeadlessOutput => ({ kind: 'tool', text: `${call.name} ${call.arguments}` }),
    );
    return line.content ? [{ kind: 'message', text: line.content }, ...calls] : calls;
  },
};
