/** Adds Interlock's MCP server to our plugin, and names the tools that the preload has Kimi Code run unasked. */
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join, matchesGlob } from 'node:path';
import { parse } from 'smol-toml';
import { z } from 'zod';
import { MCP_SERVER_NAME } from '../../../shared/mcp.ts';
import { quoteForSh } from '../../../shared/shell-words.ts';
import { peekSettings, upwardsFrom } from '../agent-files.ts';
import { writeJson } from '../hook-setup.ts';
import { unaskedToolsOf } from '../mcp-server.ts';
import { PLUGIN, pluginFolder } from '../preload.ts';
import type { LaunchContext, McpServer } from '../provider.ts';
import { homeOf } from './wire.ts';

/** How Kimi names our plugin's server in the names of its tools. */
const PLUGIN_SERVER = `plugin-${PLUGIN}_${MCP_SERVER_NAME}`;

const Rule = z.object({ decision: z.string(), tool: z.string(), pattern: z.string() }).partial();
const Rules = z.union([z.array(Rule), Rule.transform((rule) => [rule])]).catch([]);
const Config = z.object({ permission: z.object({ rules: Rules, deny: Rules, ask: Rules }) });

/** Gives the manifest's `mcpServers`. A plugin's server never replaces the user's, so ours is left out beside theirs. */
export function addMcpServer(context: LaunchContext, { command, args }: McpServer): object {
  const folder = pluginFolder(context);
  const hasOwn = hasOwnServer(context);
  const guarded = guardedPatterns(context);
  const isGuarded = (tool: string): boolean =>
    // A rule that was written for the server's plain name holds for the plugin's too.
    [tool, tool.replace(PLUGIN_SERVER, MCP_SERVER_NAME)].some((name) =>
      guarded.some((glob) => matchesGlob(name, glob)),
    );
  const unasked = unaskedToolsOf(hasOwn ? MCP_SERVER_NAME : PLUGIN_SERVER).filter((tool) => !isGuarded(tool));
  mkdirSync(folder, { recursive: true });
  writeJson(join(folder, 'unasked-tools.json'), unasked);
  if (hasOwn) return {};

  // Kimi takes no absolute path from a plugin, and starts its server in the plugin's folder.
  const script = `#!/bin/sh\ncd ${quoteForSh(context.cwd)} && exec ${[command, ...args].map(quoteForSh).join(' ')}\n`;
  writeFileSync(join(folder, 'serve-mcp'), script, { mode: 0o700 });
  return { [MCP_SERVER_NAME]: { command: './serve-mcp' } };
}

function hasOwnServer(context: LaunchContext): boolean {
  const { cwd } = context;
  const project = upwardsFrom(cwd).find((folder) => existsSync(join(folder, '.git'))) ?? cwd;
  const files = [join(homeOf(context), 'mcp.json'), join(project, '.mcp.json'), join(cwd, '.kimi-code/mcp.json')];
  return files.some((file) => peekSettings(file, (text) => MCP_SERVER_NAME in JSON.parse(text).mcpServers));
}

/** The tools that the user's rules deny or ask about. Kimi Code 2.1 applies no such rule itself, and asks about them all. */
function guardedPatterns(context: LaunchContext): string[] {
  const found = peekSettings(join(homeOf(context), 'config.toml'), (text) => Config.parse(parse(text)).permission);
  const { rules = [], deny = [], ask = [] } = found ?? {};
  return [...rules.filter(({ decision }) => decision !== 'allow'), ...deny, ...ask].map(({ tool, pattern = '' }) =>
    (tool ?? pattern).replace(/\(.*/s, ''),
  );
}
