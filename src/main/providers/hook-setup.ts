/** What the agents' launches share in setting up our hooks. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Launch } from './provider.ts';

/**
 * The most that Kimi Code accepts. The fence holds a hook for as long as the agent leaves a key of ours unread, and a
 * hook that times out would let its dialog through.
 */
export const HOOK_TIMEOUT_SECONDS = 600;
/** For a hook whose reply waits on the user's answer: as long as a user may stay away. */
export const PERMISSION_TIMEOUT_SECONDS = 7 * 24 * 60 * 60;

/** `cause` is the user's flag or setting that turns hooks off, if there is one. */
export function silencedBy(cause: string | undefined): Launch['silenced'] {
  return cause === undefined ? undefined : { state: 'disabled_by_policy', detail: `Hooks are turned off by ${cause}` };
}

export function writeJson(file: string, value: unknown): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, JSON.stringify(value, null, 2));
}
