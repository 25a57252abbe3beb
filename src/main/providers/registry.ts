/** Every kind of agent that is built in. A new one is a new folder and an entry here. */
import { claude } from './claude/index.ts';
import { codex } from './codex/index.ts';
import { copilot } from './copilot/index.ts';
import { gemini } from './gemini/index.ts';
import { kimi } from './kimi/index.ts';
import { opencode } from './opencode/index.ts';
import { pi } from './pi/index.ts';
import { practice } from './practice/index.ts';
import type { Provider } from './provider.ts';
import { qwen } from './qwen/index.ts';
import { shell } from './shell/index.ts';

export const PROVIDERS: readonly Provider[] = [
  claude,
  codex,
  copilot,
  gemini,
  kimi,
  opencode,
  pi,
  qwen,
  practice,
  shell,
];

/** The agents that users install, and whose rules were made on a real program. */
export const INSTALLABLE: readonly Provider[] = PROVIDERS.filter(({ tested }) => tested);

/** `Profiles` also knows the agents that the user declares. */
export function builtIn(id: string): Provider | undefined {
  return PROVIDERS.find((provider) => provider.id === id);
}

export function providerById(id: string): Provider {
  const provider = builtIn(id);
  if (!provider) throw new Error(`No agent "${id}" is built in.`);
  return provider;
}
