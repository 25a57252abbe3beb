/** What the agents' launches share in setting up our hooks. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Environment, Launch, LaunchContext } from './provider.ts';

/**
 * The most that Kimi Code accepts. The fence holds a hook for as long as the agent leaves a key of ours unread, and a
 * hook that times out would let its dialog through.
 */
const HOOK_TIMEOUT_SECONDS = 600;
/** Any shorter, and the steps of `HookLimits` would be too close for a hook that counts in whole seconds. */
const LEAST_TIMEOUT_SECONDS = 8;
/** How long before the time-out a held call's turn is ended. An interrupt can take a quarter of this. */
const MARGIN_SECONDS = 60;
/** For a hook whose reply waits on the user's answer: as long as a user may stay away. */
export const PERMISSION_TIMEOUT_SECONDS = 7 * 24 * 60 * 60;

/** How long a pre-tool hook may wait, from its start. Each limit is later than the one before. */
export interface HookLimits {
  /** A held call's turn is interrupted. */
  readonly endTurnMs: number;
  /** Our reply refuses the call. */
  readonly refuseMs: number;
  /** The hook has had no reply, and refuses the call by itself. */
  readonly giveUpSeconds: number;
  /** The agent stops waiting, and runs the call. */
  readonly timeoutSeconds: number;
}

/** `INTERLOCK_HOOK_TIMEOUT_SECONDS` in an agent's environment shortens them all, so that a test can outwait them. */
export function hookLimits(env: Environment = {}): HookLimits {
  const wanted = Number.parseInt(env.INTERLOCK_HOOK_TIMEOUT_SECONDS ?? '', 10) || HOOK_TIMEOUT_SECONDS;
  const timeoutSeconds = Math.min(Math.max(wanted, LEAST_TIMEOUT_SECONDS), HOOK_TIMEOUT_SECONDS);
  const margin = Math.min(MARGIN_SECONDS, timeoutSeconds / 2);
  return {
    endTurnMs: (timeoutSeconds - margin) * 1000,
    refuseMs: (timeoutSeconds - margin / 2) * 1000,
    giveUpSeconds: Math.floor(timeoutSeconds - margin / 4),
    timeoutSeconds,
  };
}

/** The command for one of an agent's hooks, with its time-out in seconds. Only a pre-tool hook may refuse anything. */
export function commandHook(
  { hookCommand, env }: Pick<LaunchContext, 'hookCommand' | 'env'>,
  isPreTool: boolean,
): { command: string; timeout: number } {
  const { giveUpSeconds, timeoutSeconds: timeout } = hookLimits(env);
  return { command: isPreTool ? `${hookCommand} --refuse-after ${giveUpSeconds}` : hookCommand, timeout };
}

/** `cause` is the user's flag or setting that turns hooks off, if there is one. */
export function silencedBy(cause: string | undefined): Launch['silenced'] {
  return cause === undefined ? undefined : { state: 'disabled_by_policy', detail: `Hooks are turned off by ${cause}` };
}

export function writeJson(file: string, value: unknown): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, JSON.stringify(value, null, 2));
}
