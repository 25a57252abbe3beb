/** What the providers' launches have in common. */
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { type ParseError, parse } from 'jsonc-parser';
import { orElse } from '../terminal/or-else.ts';
import type { Environment, Launch, LaunchContext } from './provider.ts';

/**
 * A hook that times out lets its dialog through, and the fence holds one for as long as the agent leaves a key of ours
 * unread. This is the most that Kimi Code accepts.
 */
export const HOOK_TIMEOUT_SECONDS = 600;
/** For a hook whose reply waits on the user's answer: as long as a user may stay away. */
export const PERMISSION_TIMEOUT_SECONDS = 7 * 24 * 60 * 60;

/** An agent's settings folder: where its own variable points, or its usual place in the home folder. */
export function agentHome(
  { env, cwd }: Pick<LaunchContext, 'cwd' | 'env'>,
  variable: string,
  usualName: string,
): string {
  return resolve(cwd, env[variable] || join(env.HOME ?? homedir(), usualName));
}

/** The agent starts even when our hooks cannot be set up, and its pane says why they are silent. */
export function orWithoutHooks(launch: (context: LaunchContext) => Launch): (context: LaunchContext) => Launch {
  return (context) => {
    try {
      return launch(context);
    } catch (error) {
      const detail = `Hooks could not be set up: ${error instanceof Error ? error.message : error}`;
      return { command: context.command, env: {}, silenced: { state: 'error', detail } };
    }
  };
}

/** For hooks that the agent posts itself. Set even with no proxy in sight, since its own settings can name one. */
export function bypassProxy({ env, hookUrl }: LaunchContext): Environment {
  const { hostname } = new URL(hookUrl);
  const extend = (hosts?: string): string => (hosts === '*' ? hosts : [hosts, hostname].filter(Boolean).join(','));
  return { NO_PROXY: extend(env.NO_PROXY || env.no_proxy), no_proxy: extend(env.no_proxy || env.NO_PROXY) };
}

export function silencedBy(cause: string | undefined): Launch['silenced'] {
  return cause === undefined ? undefined : { state: 'disabled_by_policy', detail: `Hooks are turned off by ${cause}` };
}

/** A look at one of the user's settings files. One that is missing or broken is the agent's to complain about. */
export function peekSettings<Settings>(file: string, read: (text: string) => Settings): Settings | undefined {
  return orElse(() => read(new TextDecoder().decode(readFileSync(file))), undefined);
}

/** JSON with comments and trailing commas, or undefined if it has any error. */
export function parseJsonc(text: string): unknown {
  const errors: ParseError[] = [];
  const parsed: unknown = parse(text, errors, { allowTrailingComma: true });
  return errors.length > 0 ? undefined : parsed;
}

/** A folder, its parent and so on, up to the root. */
export function upwardsFrom(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...upwardsFrom(dirname(folder))];
}

export function writeJson(file: string, value: unknown): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, JSON.stringify(value, null, 2));
}
