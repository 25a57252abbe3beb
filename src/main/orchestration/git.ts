/** Runs git. Its complaints come back as refusals, in its own words. */
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { Refusal } from '../../shared/refusal.ts';
import { LIST_SETTINGS, withoutRepositoryCode } from './git-config.ts';

/** Room for the diff of a large generated file. */
const MOST_OUTPUT_BYTES = 64 * 1024 * 1024;

/** Set inside a git hook or alias, where they would lead every command to that repository. */
const REPOSITORY_VARIABLES = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX)$/;

/** These run no filter, so the repository's need not be looked up. */
const READS_NO_FILES = ['rev-parse', 'rev-list', 'branch', 'check-ref-format'];

/** Gives what git printed, less the last line end. */
export type Git = (folder: string, args: string[], extraEnv?: Record<string, string>) => Promise<string>;

/** The user's own filters, such as Git LFS, need the user's PATH, so git runs in the environment that panes get. */
export function gitIn(environment: NodeJS.ProcessEnv | Promise<NodeJS.ProcessEnv>): Git {
  return async (folder, args, extraEnv) => {
    const kept = Object.entries(await environment).filter(([name]) => !REPOSITORY_VARIABLES.test(name));
    // An agent may be running git in the same folder, and must not find it locked by a mere look.
    const env = { ...Object.fromEntries(kept), GIT_OPTIONAL_LOCKS: '0', ...extraEnv };
    const listed = READS_NO_FILES.includes(args[0] ?? '') ? '' : await run(folder, LIST_SETTINGS, env);
    return run(folder, args, withoutRepositoryCode(env, listed));
  };
}

async function run(folder: string, args: string[], env: NodeJS.ProcessEnv): Promise<string> {
  try {
    const options = { env, maxBuffer: MOST_OUTPUT_BYTES };
    return (await promisify(execFile)('git', ['-C', folder, ...args], options)).stdout.replace(/\n$/, '');
  } catch (error) {
    const { code, stderr, message } = error as NodeJS.ErrnoException & { stderr?: string };
    if (code === 'ENOENT') throw new Refusal('unavailable', 'git was not found. Install it, or put it on the PATH.');
    throw new Refusal('invalid_request', `git: ${(stderr?.trim() || message).replace(/^fatal: /m, '')}`);
  }
}

/** The answer to a question that git says no to by failing, or null. */
export function orNull(answer: Promise<string>): Promise<string | null> {
  return answer.catch((error: Refusal) => (error.code === 'invalid_request' ? null : Promise.reject(error)));
}
