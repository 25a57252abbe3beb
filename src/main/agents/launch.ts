/** Prepares one launch of a program: a private folder, the command that posts its hooks, and its provider's flags. */
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { mcpServerIn } from '../providers/mcp-server.ts';
import type { Invocation, Launch, Provider } from '../providers/provider.ts';
import { findProgram } from './environment.ts';
import { writeHookCommand } from './hook-command.ts';
import { integrateShell } from './shell-integration.ts';
import { versionForLaunch } from './version.ts';

/** Its `env` holds the pane's `INTERLOCK_URL` and `INTERLOCK_TOKEN`. */
export interface LaunchRequest extends Invocation {
  readonly provider: Provider;
  /** The folder that private folders go in. */
  readonly runDir: string;
  /** Holds `bin` and `resources`. See `copyScripts`. */
  readonly appRoot: string;
  /** Whether the user's settings let this profile have Interlock's MCP server. */
  readonly getsMcpServer?: ((profile: string) => boolean) | undefined;
  /** Given where the program that will run is not the one that `command` names, as behind an alias. */
  readonly version?: string | null;
}

export interface PreparedLaunch extends Launch {
  /** Its private folder, for `finishLaunch`. */
  readonly scratch: string;
  /** It is a shell that loads our scripts. */
  readonly isIntegratedShell: boolean;
}

/** `launchId` tells this launch's hooks from those of other agents in the same pane. */
export function prepareLaunch(request: LaunchRequest, launchId?: string): PreparedLaunch {
  const { provider, command, cwd, env, runDir, appRoot } = request;
  mkdirSync(runDir, { recursive: true, mode: 0o700 });
  const scratch = mkdtempSync(join(runDir, `${provider.id}-`));
  const hookUrl = `${env.INTERLOCK_URL}/v1/hooks/${provider.id}${launchId ? `?run=${launchId}` : ''}`;
  const bash = findProgram('bash', env, cwd);
  const headFile = `${scratch}.head`;
  const token = env.INTERLOCK_TOKEN ?? '';
  const hookCommand = writeHookCommand({ url: hookUrl, token, headFile, bash: bash ?? 'bash', appRoot });

  const mcpServer = request.getsMcpServer?.(provider.id) ? mcpServerIn(appRoot) : undefined;
  const { version = versionForLaunch(provider, request) } = request;
  const context = { command, cwd, env, scratch, hookUrl, hookCommand, appRoot, mcpServer, version };
  const shell = provider.isAgent ? null : integrateShell(context);
  const launch = shell ?? provider.launch(context);
  const noBash = { state: 'error', detail: 'Hooks need bash, which is not on the PATH.' } as const;
  return {
    ...launch,
    silenced: launch.silenced ?? (bash || !provider.isAgent ? undefined : noBash),
    scratch,
    isIntegratedShell: shell !== null,
  };
}

/** How a headless agent's turns are started. It has no hooks, and so no private folder. */
export function headlessInvocation(request: LaunchRequest): Invocation {
  const { provider, appRoot, getsMcpServer } = request;
  const apart = changedBy(
    provider.sharedServer?.byVersion?.avoid(request.command, versionForLaunch(provider, request)),
    request,
  );
  const hasServer = getsMcpServer?.(provider.id);
  return changedBy(hasServer ? provider.headless?.withMcpServer?.(apart, mcpServerIn(appRoot)) : null, apart);
}

function changedBy(launch: Launch | null | undefined, { command, cwd, env }: Invocation): Invocation {
  return { command: launch?.command ?? command, cwd, env: { ...env, ...launch?.env } };
}

/** Removes a launch's private files, once its processes have ended. */
export function finishLaunch(scratch: string): void {
  try {
    for (const path of [scratch, `${scratch}.head`]) rmSync(path, { recursive: true, force: true });
  } catch (error) {
    console.error(`interlock: ${scratch} is kept, as it could not be cleared away: ${(error as Error).message}`);
  }
}
