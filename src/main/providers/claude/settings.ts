/** The few of Claude Code's settings that bear on our hooks, keys and MCP server, from the places where it keeps them. */
import { execFileSync } from 'node:child_process';
import { existsSync, globSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join, resolve } from 'node:path';
import { z } from 'zod';
import { orElse } from '../../terminal/or-else.ts';
import { agentHome, peekSettings } from '../agent-files.ts';
import type { CommandLine } from '../command-line.ts';
import type { Invocation } from '../provider.ts';

const MANAGED_FOLDER = process.platform === 'darwin' ? '/Library/Application Support/ClaudeCode' : '/etc/claude-code';

const flag = z.boolean().optional().catch(undefined);
const servers = z
  .array(z.object({ serverName: z.string().optional(), serverCommand: z.array(z.string()).optional() }))
  .optional()
  .catch(undefined);
const Settings = z.object({
  disableAllHooks: flag,
  allowManagedHooksOnly: flag,
  disableSideloadFlags: flag,
  allowManagedMcpServersOnly: flag,
  allowedMcpServers: servers,
  deniedMcpServers: servers,
  strictPluginOnlyCustomization: z
    .union([z.boolean(), z.array(z.string())])
    .optional()
    .catch(undefined),
  statusLine: z.object({ hideVimModeIndicator: flag }).optional().catch(undefined),
});
type Settings = z.infer<typeof Settings>;

export interface Source extends Settings {
  /** The file or the flag that these settings are from. */
  readonly place: string;
}

export function configFolder(invocation: Invocation): string {
  return agentHome(invocation, 'CLAUDE_CONFIG_DIR', '.claude');
}

/** What an organisation has laid down, strongest first: by its server, by a macOS profile, and in files. */
export function managedSettings(invocation: Invocation): Source[] {
  const dropIns = globSync('managed-settings.d/*.json', { cwd: MANAGED_FOLDER }).sort().reverse();
  return [
    fromFile(join(configFolder(invocation), 'remote-settings.json')),
    ...(process.platform === 'darwin' ? [userInfo().username, ''].map(fromProfile) : []),
    ...[...dropIns, 'managed-settings.json'].map((file) => fromFile(join(MANAGED_FOLDER, file))),
  ];
}

/** With this file, an organisation's MCP servers are the only ones, and Claude exits if a flag names another. */
export function hasManagedMcpFile(): boolean {
  return existsSync(join(MANAGED_FOLDER, 'managed-mcp.json'));
}

/** The user's own settings, strongest first. */
export function ownSettings(line: CommandLine, invocation: Invocation): Source[] {
  const { cwd } = invocation;
  const fromFlag = (value: string): Source =>
    value.trimStart().startsWith('{') ? fromText('--settings', () => value) : fromFile(resolve(cwd, value));
  const enabled = line.values('--setting-sources').at(-1) ?? 'local,project,user';
  const files = Object.entries({
    local: join(cwd, '.claude', 'settings.local.json'),
    project: join(cwd, '.claude', 'settings.json'),
    user: join(configFolder(invocation), 'settings.json'),
  }).flatMap(([source, file]) => (enabled.includes(source) ? file : []));
  return [...line.values('--settings').slice(-1).map(fromFlag), ...files.map(fromFile)];
}

function fromFile(place: string): Source {
  return { ...peekSettings(place, parse), place };
}

function fromProfile(user: string): Source {
  const file = join('/Library/Managed Preferences', user, 'com.anthropic.claudecode.plist');
  const asJson = (): string => execFileSync('/usr/bin/plutil', ['-convert', 'json', '-o', '-', file]).toString();
  return existsSync(file) ? fromText(file, asJson) : { place: file };
}

/** Settings that cannot be read are Claude's to complain about. */
function fromText(place: string, text: () => string): Source {
  return orElse(() => ({ ...parse(text()), place }), { place });
}

function parse(text: string): Settings {
  return Settings.parse(JSON.parse(text));
}
