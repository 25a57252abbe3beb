import { z } from 'zod';
import type { Headless, HeadlessCommand, HeadlessOutput } from '../provider.ts';
import { restartOf } from './launch.ts';
import { withMcpServer } from './mcp.ts';
import { describeError, SessionError } from './payload.ts';
import { withSubcommand } from './version-2.ts';

const Call = z.object({ tool: z.string(), state: z.object({ status: z.string(), input: z.unknown() }) });
const Line = z.discriminatedUnion('type', [
  z.object({ type: z.literal('step_start'), sessionID: z.string() }),
  z.object({ type: z.literal('text'), part: z.object({ text: z.string() }) }),
  z.object({ type: z.literal('tool_use'), part: Call }),
  z.object({ type: z.literal('error'), error: SessionError }),
]);

export const headless: Headless = {
  // In this mode opencode declines what its settings say to ask about, but by default that is next to nothing.
  runsToolsUnasked: true,
  turn(command, conversation, prompt): HeadlessCommand {
    const { flags, place } = restartOf(command, conversation);
    const where = place.slice(-1).map((word) => `${place.length > 1 ? '--attach' : '--dir'}=${word}`);
    return { command: [...withSubcommand(flags, 'run'), '--format', 'json', ...where], input: prompt };
  },
  withMcpServer: ({ command, env }, server) => ({
    command,
    env: { OPENCODE_CONFIG_CONTENT: withMcpServer(env.OPENCODE_CONFIG_CONTENT || '{}', server) },
  }),
  read(raw: unknown): HeadlessOutput[] {
    const { data: line } = Line.safeParse(raw);
    switch (line?.type) {
      case 'step_start':
        return [{ kind: 'conversation', id: line.sessionID }];
      case 'text':
        return [{ kind: 'message', text: line.part.text }];
      case 'tool_use': {
        const { tool, state } = line.part;
        return [{ kind: 'tool', text: `${tool} ${JSON.stringify(state.input)} (${state.status})` }];
      }
      case 'error':
        return [{ kind: 'error', text: describeError(line.error) }];
      default:
        return [];
    }
  },
};
