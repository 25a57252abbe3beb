/** Keeps git from running what a repository names. An agent can write those files, and our git runs with no prompt. */

type Setting = readonly [key: string, value: string];

export const NO_HOOKS: Setting = ['core.hooksPath', '/dev/null'];
const NO_PROGRAMS: Setting[] = [NO_HOOKS, ['core.fsmonitor', 'false']];
const REPOSITORY_SCOPES = ['local', 'worktree'];

/** Prints the scope, key and value of each setting. */
export const LIST_SETTINGS = ['config', '--null', '--show-scope', '--list'];

/** The environment, with hooks off, and each filter setting of the repository's put back to the user's own or to none. */
export function withoutRepositoryCode(env: NodeJS.ProcessEnv, listed: string): NodeJS.ProcessEnv {
  const filters = new Map<string, string>();
  for (const [, scope = '', key = '', value = ''] of listed.matchAll(/(\w+)\0([^\n\0]*)\n?([^\0]*)\0/g)) {
    if (!key.startsWith('filter.')) continue;
    filters.set(key, REPOSITORY_SCOPES.includes(scope) ? (filters.get(key) ?? '') : value);
  }
  // Not as -c arguments, where an equals sign in a filter's name would end the key.
  const settings = [...NO_PROGRAMS, ...filters];
  const first = Number(env.GIT_CONFIG_COUNT ?? 0);
  const variables = settings.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${first + index}`, key],
    [`GIT_CONFIG_VALUE_${first + index}`, value],
  ]);
  return { ...env, ...Object.fromEntries(variables), GIT_CONFIG_COUNT: String(first + settings.length) };
}
