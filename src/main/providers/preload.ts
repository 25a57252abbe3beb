/**
 * For an agent that runs on Node and has no flag that adds hooks: a script in resources/preload shows it one more plugin
 * as it looks for the user's. It stays on its real home, so none of its files is copied. An agent that ignores the
 * script starts as usual, without our hooks.
 */
import { join } from 'node:path';
import type { Environment, LaunchContext } from './provider.ts';

/** The name of our plugin or extension, and of its folder. */
export const PLUGIN = 'interlock-hooks';
export const MANIFEST = { name: PLUGIN, version: '1.0.0', description: 'Tells Interlock what this session is doing' };

export function pluginFolder({ scratch }: LaunchContext): string {
  return join(scratch, PLUGIN);
}

export function preload(agent: 'gemini' | 'kimi', context: LaunchContext): Environment {
  // Not in the scratch folder: Node refuses to start once a script that this variable names has gone.
  const script = join(context.appRoot, 'resources/preload', `${agent}.cjs`);
  const option = `--require "${script.replace(/["\\]/g, '\\$&')}"`;
  return {
    NODE_OPTIONS: [context.env.NODE_OPTIONS, option].filter(Boolean).join(' '),
    INTERLOCK_PRELOAD: JSON.stringify({ option, folder: pluginFolder(context) }),
  };
}
