/** Prepares one run of a program: a private folder, the command that posts its hooks, and its provider's flags. */
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment, Launch, Provider } from '../providers/provider.ts';
import { findProgram } from './environment.ts';

export interface LaunchRequest {
  readonly provider: Provider;
  readonly command: readonly string[];
  readonly cwd: string;
  /** Holds the pane's `INTERLOCK_URL` and `INTERLOCK_TOKEN`. */
  readonly env: Environment;
  /** The folder that private folders go in. */
  readonly runDir: string;
}

export function prepareLaunch({ provider, command, cwd, env, runDir }: LaunchRequest): Launch & { finish(): void } {
  mkdirSync(runDir, { recursive: true, mode: 0o700 });
  const scratch = mkdtempSync(join(runDir, `${provider.id}-`));
  const hookUrl = `${env.INTERLOCK_URL}/v1/hooks/${provider.id}`;
  const curl = findProgram('curl', env, cwd);

  // curl starts ten times sooner than Node, on every tool call. The token is in a file, where `ps` does not show it.
  const config = `${scratch}.curl`;
  const options = [
    `url = "${hookUrl}"`,
    `header = "Authorization: Bearer ${env.INTERLOCK_TOKEN}"`,
    'header = "Content-Type: application/json"',
    'header = "Expect:"',
    'data-binary = "@-"',
    'noproxy = "*"',
    'output = "/dev/null"',
    'silent',
  ];
  writeFileSync(config, options.join('\n'), { mode: 0o600 });
  const hookCommand = `${quoted(curl ?? 'curl')} -q -K ${quoted(config)} || true`;

  const launch = provider.launch({ command, cwd, env, scratch, hookUrl, hookCommand });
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

function quoted(word: string): string {
  return `'${word.replaceAll("'", `'\\''`)}'`;
}
