/** Runs git, and GitHub's `gh`. Their complaints come back as refusals, in their own words. */
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Refusal } from '../../shared/refusal.ts';
import { upwardsFrom } from '../providers/agent-files.ts';
import { LIST_SETTINGS, withoutRepositoryCode } from './config.ts';

/** Room for the diff of a large generated file. */
const MOST_OUTPUT_BYTES = 64 * 1024 * 1024;

/** Set inside a git hook or alias, where they would lead every command to that repository. */
const REPOSITORY_VARIABLES = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX)$/;

/** These run no filter, so the repository's need not be looked up. */
const READS_NO_FILES = /^(rev-parse|rev-list|branch|check-ref-format|merge-base|ls-files|ls-tree|update-ref)$/;

export interface GitOptions {
  /** Commands that are given the very same object are steps of one job, and share one look at the settings. */
  readonly env?: Record<string, string>;
  readonly input?: string;
  /** Of the input and the output. `latin1` keeps every byte of a file's name, which need not be UTF-8. */
  readonly encoding?: 'utf8' | 'latin1';
  /** The command says no by exiting with 1, and what it printed then is the answer. */
  readonly mayDecline?: true;
  readonly signal?: AbortSignal;
}

/** Gives what the program printed, less the last line end. */
export type Git = (folder: string, args: string[], options?: GitOptions) => Promise<string>;

type Environment = NodeJS.ProcessEnv | Promise<NodeJS.ProcessEnv>;

/**
 * Git for what Interlock does by itself, which runs nothing that a repository names. The user's own filters, such as
 * Git LFS, need the user's PATH, so it runs in the environment that panes get.
 */
export function gitIn(environment: Environment): Git {
  const settingsOfJobs = new WeakMap<object, Promise<string>>();
  return async (folder, args, options = {}) => {
    const env = {
      ...(await outsideAnyRepository(environment)),
      // An agent may be running git in the same folder, and must not find it locked by a mere look.
      GIT_OPTIONAL_LOCKS: '0',
      // A partial clone fetches what it lacks, by a command that the repository may choose.
      GIT_ALLOW_PROTOCOL: 'none',
      ...options.env,
    };
    if (READS_NO_FILES.test(args[0] ?? '')) return run('git', folder, args, withoutRepositoryCode(env, ''), options);
    const job = options.env ?? {};
    const listing = settingsOfJobs.get(job) ?? run('git', folder, LIST_SETTINGS, env);
    settingsOfJobs.set(job, listing);
    return run('git', folder, args, withoutRepositoryCode(env, await listing), options);
  };
}

/** The program as the user would run it, with their hooks, filters and signing. Only for what the user has asked for. */
export function asUser(program: 'git' | 'gh', environment: Environment): Git {
  return async (folder, args, options = {}) => {
    const unattended = { GIT_TERMINAL_PROMPT: '0', GIT_EDITOR: 'true', GH_PROMPT_DISABLED: '1' };
    const env = { ...(await outsideAnyRepository(environment)), ...unattended, ...options.env };
    return run(program, folder, args, env, options);
  };
}

/** The answer to a question that git says no to by failing, or null. */
export function orNull(answer: Promise<string | null>): Promise<string | null> {
  return answer.catch((error: Refusal) => (error.code === 'invalid_request' ? null : Promise.reject(error)));
}

export function commitOf(git: Git, folder: string, name: string): Promise<string | null> {
  return orNull(git(folder, ['rev-parse', '--verify', '--end-of-options', `${name}^{commit}`]));
}

/** Null while no branch is checked out. */
export async function branchOf(git: Git, folder: string): Promise<string | null> {
  return (await git(folder, ['branch', '--show-current'])) || null;
}

export async function isAncestor(git: Git, folder: string, earlier: string, later: string): Promise<boolean> {
  return (await orNull(git(folder, ['merge-base', '--is-ancestor', earlier, later]))) !== null;
}

/** The nearest folder with a `.git`, here or above. It starts no process, so it can be asked at every turn. */
export function topOf(folder: string): string | null {
  return upwardsFrom(folder).find((each) => existsSync(join(each, '.git'))) ?? null;
}

/** The entries of a list that git printed with `-z`. */
export function entriesOf(printed: string): string[] {
  return printed.split('\0').filter(Boolean);
}

/** A list for git to read with `-z`. */
export function listOf(entries: readonly string[]): string {
  return entries.map((entry) => `${entry}\0`).join('');
}

async function outsideAnyRepository(environment: Environment): Promise<NodeJS.ProcessEnv> {
  return Object.fromEntries(Object.entries(await environment).filter(([name]) => !REPOSITORY_VARIABLES.test(name)));
}

async function run(
  program: string,
  cwd: string,
  args: string[],
  env: NodeJS.ProcessEnv,
  { input = '', encoding = 'utf8', mayDecline, signal }: GitOptions = {},
): Promise<string> {
  if (!existsSync(cwd)) throw new Refusal('invalid_request', `There is no folder ${cwd}.`);
  const running = promisify(execFile)(program, args, { cwd, env, encoding, signal, maxBuffer: MOST_OUTPUT_BYTES });
  // A program that fails early leaves its input unread, and says why itself.
  running.child.stdin?.on('error', () => {}).end(input, encoding);
  const { stdout } = await running.catch(({ code, stdout = '', stderr = '', message }) => {
    if (mayDecline && code === 1) return { stdout };
    if (code === 'ENOENT') {
      throw new Refusal('unavailable', `${program} was not found. Install it, or put it on the PATH.`);
    }
    if (code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER') {
      throw new Refusal('invalid_request', `${program} printed more than the limit of ${MOST_OUTPUT_BYTES} bytes.`);
    }
    const said = stderr.trim() || (typeof code === 'number' && stdout.trim()) || message;
    throw new Refusal('invalid_request', `${program}: ${said.replace(/^fatal: /m, '')}`);
  });
  return stdout.endsWith('\n') ? stdout.slice(0, -1) : stdout;
}
