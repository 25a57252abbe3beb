/** Which version of an agent is installed, and whether Interlock was tested with it. */
import { execFile } from 'node:child_process';
import { realpathSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import type { AgentVersion } from '../../shared/agents.ts';
import type { Environment, Invocation, Provider } from '../providers/provider.ts';
import { findProgram } from './environment.ts';

/** An agent that runs on Node can take over 15 s to load on a busy machine. */
const TIMEOUT_MS = 60_000;
const VERSION = /\b\d+\.\d+\.\d+(?:-[\w.]+)?/;

/** Each installed program is asked once. An update changes its real path or its time of modification. */
const answers = new Map<string, Promise<string | null>>();

/** Null for a provider with no versions to tell apart, such as a shell. */
export function judgeVersion({ tested }: Provider, found: string | null): AgentVersion | null {
  if (!tested) return null;
  const { from, to } = tested;
  const inOrder = (low: string, high: string): boolean => low.localeCompare(high, 'en', { numeric: true }) <= 0;
  return {
    found,
    tested: from === to ? from : `${from} to ${to}`,
    in_range: found === null ? null : inOrder(from, found) && inOrder(found, to),
  };
}

/** Never fails. A wrapper such as `npx` is not asked: its answer would be its own, and a script might ignore the flag. */
export async function findVersion(provider: Provider, { command, cwd, env }: Invocation): Promise<string | null> {
  const [program = ''] = command;
  const path = provider.tested && basename(program) === provider.id ? findProgram(program, env, cwd) : null;
  if (!path) return null;
  try {
    const key = `${realpathSync(path)}:${statSync(path).mtimeMs}`;
    const answer = answers.get(key) ?? ask(path, cwd, env);
    answers.set(key, answer);
    const found = await answer;
    if (found === null) answers.delete(key);
    return found;
  } catch {
    return null;
  }
}

/** Runs `--version` without the pane's token, so that nothing it does can be taken for the pane's agent. */
function ask(path: string, cwd: string, { INTERLOCK_TOKEN, ...env }: Environment): Promise<string | null> {
  return new Promise((resolve) => {
    const options = { cwd, env, timeout: TIMEOUT_MS, killSignal: 'SIGKILL' } as const;
    const child = execFile(path, ['--version'], options, (error, printed) => {
      resolve(error ? null : (VERSION.exec(printed)?.[0] ?? null));
    });
    child.stdin?.end();
  });
}
