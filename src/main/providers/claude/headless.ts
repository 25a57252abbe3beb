import { CommandLine } from '../command-line.ts';
import { readMessageLine } from '../message-stream.ts';
import type { Headless, HeadlessCommand, Launch } from '../provider.ts';
import { SYNTAX } from './launch.ts';
import { mcpFlags } from './mcp.ts';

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
  read: readMessageLine,
};
