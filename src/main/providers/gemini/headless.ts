import { z } from 'zod';
import { CommandLine } from '../command-line.ts';
import type { Fragment, Headless, HeadlessCommand, HeadlessOutput } from '../provider.ts';
import { SYNTAX } from './launch.ts';

const Line = z.discriminatedUnion('type', [
  z.object({ type: z.literal('init'), session_id: z.string() }),
  z.object({ type: z.literal('message'), role: z.literal('assistant'), content: z.string() }),
  z.object({ type: z.literal('tool_use'), tool_name: z.string(), parameters: z.unknown() }),
  z.object({ type: z.literal('error'), severity: z.literal('error'), message: z.string() }),
  z.object({ type: z.literal('result'), error: z.object({ message: z.string() }) }),
]);

export const headless: Headless = {
  runsToolsUnasked: false,
  turn(command, conversation, prompt): HeadlessCommand {
    const flags = new CommandLine(command, SYNTAX).forRestart(conversation);
    return { command: [...flags, '--output-format', 'stream-json'], input: prompt };
  },
  read(raw: unknown): (HeadlessOutput | Fragment)[] {
    const { data: line } = Line.safeParse(raw);
    switch (line?.type) {
      case 'init':
        return [{ kind: 'conversation', id: line.session_id }];
      case 'message':
        return [{ kind: 'fragment', text: line.content }];
      case 'tool_use':
        return [{ kind: 'tool', text: `${line.tool_name} ${JSON.stringify(line.parameters)}` }];
      case 'error':
        return [{ kind: 'error', text: line.message }];
      case 'result':
        return [{ kind: 'error', text: line.error.message }];
      default:
        return [];
    }
  },
};
