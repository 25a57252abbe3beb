/** Prepares one run of a program: a private folder, the command that posts its hooks, and its provider's flags. */
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment, Launch, Provider } from '../providers/provider.ts';
import { curlConfig } from './curl.ts';
import { findProgram } from './environment.ts';
import { type Integration, integrateShell } from './shell-integration.ts';

export interface LaunchRequest {
  readonly provider: Provider;
  readonly command: readonly string[];
  readonly cwd: string;
  /** Holds the pane's `INTERLOCK_URL` and `INTERLOCK_TOKEN`. */
  readonly env: Environment;
  /** The folder that private folders go in. */
  readonly runDir: string;
  /** The folder that holds `bin`, `out` and `resources`. */
  readonly appRoot: string;
}

export type PreparedLaunch = Launch & Partial<Integration> & { finish(): void };

/** `run` tells this run's hooks from those of other agents in the same pane. */
export function prepareLaunch(request: LaunchRequest, run?: string): PreparedLaunch {
  const { provider, command, cwd, env, runDir } = request;
  mkdirSync(runDir, { recursive: true, mode: 0o700 });
  const scratch = mkdtempSync(join(runDir, `${provider.id}-`));
  const hookUrl = `${env.INTERLOCK_URL}/v1/hooks/${provider.id}${run ? `?run=${run}` : ''}`;
  const curl = findProgram('curl', env, cwd);

  const config = `${scratch}.curl`;
  const options = ['header = "Content-Type: application/json"', 'output = "/dev/null"'];
  writeFileSync(config, curlConfig(hookUrl, env, options), { mode: 0o600 });
  const hookCommand = `${quoted(curl ?? 'curl')} -q -K ${quoted(config)} || true`;

  const integration = provider.isAgent ? null : integrateShell(request, scratch);
  const launch = integration ?? provider.launch({ command, cwd, env, scratch, hookUrl, hookCommand });
  const noCurl = { state: 'error', detail: 'Hooks need curl, which is not on the PATH.' } as const;
  return {
    ...launch,
    silenced: launch.silenced ?? (curl || !provider.isAgent ? undefined : noCurl),
    finish(): void {
      try {
        launch.finish?.();
        for (const path of [scratch, config]) rmSync(path, { recursive: true, force: true });
      } catch (error) {
        console.error(`interlock: ${scratch} is kept, as it could not be cleared away: ${(error as Error).message}`);
      }
    },
  };
}

/** One word for sh. */
export function quoted(word: string): string {
  return `'${word.replaceAll("'", `'\\''`)}'`;
}
