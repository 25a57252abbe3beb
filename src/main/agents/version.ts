/** Which version of an agent is installed, and whether Interlock was tested with it. */
import { execFile } from 'node:child_process';
import { closeSync, openSync, readSync, realpathSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { AgentVersion } from '../../shared/agents.ts';
import type { Environment, Invocation, Provider } from '../providers/provider.ts';
import { orElse } from '../terminal/or-else.ts';
import { findProgram } from './environment.ts';

/** An agent that runs on Node can take over 15 s to load on a busy machine. */
const TIMEOUT_MS = 60_000;
const VERSION = /\d+\.\d+\.\d+(?:-[\w.]+)?/;
/** Less than a shell's wrapper waits for us, so that an agent that is typed still gets its hooks. */
const BEFORE_LAUNCH_MS = 2000;
/** On macOS, a few megabytes of signature follow a program's own data. */
const STAMP_WITHIN_BYTES = 4 * 1024 * 1024;

/** Each installed program is asked once. An update changes its real path or its time of modification. */
const answers = new Map<string, Promise<string | null>>();
/** The answers that have come, by the same keys. */
const answered = new Map<string, string>();

/** Null for a provider with no versions to tell apart, such as a shell. */
export function judgeVersion({ tested }: Provider, found: string | null): AgentVersion | null {
  if (!tested) return null;
  const { from, to } = tested;
  return {
    found,
    tested: from === to ? from : `${from} to ${to}`,
    in_range: found === null ? null : inOrder(from, found) && inOrder(found, to),
  };
}

/** Kept, since each view of a pane compares versions and a collator is slow to make. */
let byNumbers: Intl.Collator | undefined;

function inOrder(low: string, high: string): boolean {
  byNumbers ??= new Intl.Collator('en', { numeric: true });
  return byNumbers.compare(low, high) <= 0;
}

/** Never fails. */
export async function findVersion(provider: Provider, invocation: Invocation): Promise<string | null> {
  const program = programOf(provider, invocation);
  if (!program) return null;
  const { path, key } = program;
  const answer = answers.get(key) ?? ask(path, invocation.cwd, invocation.env).catch(() => null);
  answers.set(key, answer);
  const found = await answer;
  if (found === null) answers.delete(key);
  else answered.set(key, found);
  return found;
}

/** For an agent whose launch depends on its version: what is known without running anything. */
export function versionForLaunch(provider: Provider, invocation: Invocation): string | null {
  const stamp = provider.sharedServer?.byVersion?.stamp;
  const program = stamp && programOf(provider, invocation);
  if (!program) return null;
  return answered.get(program.key) ?? orElse(() => stamp.exec(endOf(program.path))?.[1], null) ?? null;
}

/** Comes before a launch. It waits only where the file tells nothing, as a version manager's script does, and then once. */
export async function learnVersionForLaunch(provider: Provider, invocation: Invocation): Promise<void> {
  if (!provider.sharedServer?.byVersion || versionForLaunch(provider, invocation) !== null) return;
  await Promise.race([findVersion(provider, invocation), sleep(BEFORE_LAUNCH_MS, null, { ref: false })]);
}

/** A wrapper such as `npx` is not the agent: its answer would be its own, and a script might ignore the flag. */
function programOf(provider: Provider, { command, cwd, env }: Invocation): { path: string; key: string } | null {
  const [program = ''] = command;
  const path = provider.tested && basename(program) === provider.id ? findProgram(program, env, cwd) : null;
  // A version manager may link every agent's name to its own program.
  return path
    ? orElse(() => ({ path, key: `${provider.id}:${realpathSync(path)}:${statSync(path).mtimeMs}` }), null)
    : null;
}

function endOf(path: string): string {
  const { size } = statSync(path);
  const end = Buffer.alloc(Math.min(size, STAMP_WITHIN_BYTES));
  const file = openSync(path, 'r');
  try {
    return end.toString('latin1', 0, readSync(file, end, 0, end.length, size - end.length));
  } finally {
    closeSync(file);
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
