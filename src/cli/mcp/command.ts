import { Command } from 'commander';

export function mcpCommand(): Command {
  return new Command('mcp')
    .description("serve MCP on standard input and output, with this pane's rights")
    .action(async () => (await import('./front.ts')).serveMcp());
}
