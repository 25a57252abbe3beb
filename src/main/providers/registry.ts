/** Every kind of agent that Interlock knows. A new one is a new folder and an entry here. */
import { basename } from 'node:path';
import { Refusal } from '../../shared/refusal.ts';
import { claude } from './claude/index.ts';
import { codex } from './codex/index.ts';
import { gemini } from './gemini/index.ts';
import { kimi } from './kimi/index.ts';
import { opencode } from './opencode/index.ts';
import { practice } from './practice/index.ts';
import type { Provider } from './provider.ts';
import { qwen } from './qwen/index.ts';
import { shell } from './shell/index.ts';

export const PROVIDERS: readonly Provider[] = [claude, codex, gemini, kimi, opencode, qwen, practice, shell];

/** The agents that users install, and whose rules were made on a real program. */
export const INSTALLABLE: readonly Provider[] = PROVIDERS.filter(({ tested }) => tested);

export function providerById(id: string): Provider {
  const provider = PROVIDERS.find((candidate) => candidate.id === id);
  if (provider) return provider;
  const known = PROVIDERS.map((candidate) => candidate.id).join(', ');
  throw new Refusal('invalid_request', `There is no profile named ${JSON.stringify(id)}. The profiles are ${known}.`);
}

/** A profile is named after its program. Any other program is tracked as a plain shell. */
export function providerForCommand(argv: readonly string[]): Provider {
  const program = basename(argv[0] ?? '');
  return PROVIDERS.find((candidate) => candidate.id === program) ?? shell;
}
