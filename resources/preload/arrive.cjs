/**
 * What the preloads share. Node loads one because NODE_OPTIONS names it (see src/main/providers/preload.ts), and the
 * agent's tools must not inherit that. So it leaves the environment at once, and is handed only to a child that takes
 * over the terminal before the agent is up: that is how npx starts an agent, and how an agent starts itself again.
 */
const childProcess = require('node:child_process');
const { syncBuiltinESMExports } = require('node:module');

const VARIABLE = 'INTERLOCK_PRELOAD';

/** Calls `patch` with the folder of our hooks, and with a function to call once this process proves to be the agent. */
module.exports = function arrive(patch) {
  const given = process.env[VARIABLE];
  // A worker thread loads the preload again, after the variable has gone.
  if (!given) return;
  const { option, folder } = JSON.parse(given);
  const theirOptions = (process.env.NODE_OPTIONS ?? '').replace(option, '').trim();
  delete process.env[VARIABLE];
  if (theirOptions) process.env.NODE_OPTIONS = theirOptions;
  else delete process.env.NODE_OPTIONS;

  let isAgent = false;
  for (const name of ['spawn', 'spawnSync', 'execSync', 'execFileSync']) {
    const start = childProcess[name];
    childProcess[name] = (...args) => {
      const options = args[args.length - 1];
      if (isAgent || !givesTerminal(options?.stdio)) return start(...args);
      const env = options.env ?? process.env;
      const ours = { NODE_OPTIONS: `${env.NODE_OPTIONS ?? ''} ${option}`, [VARIABLE]: given };
      return start(...args.slice(0, -1), { ...options, env: { ...env, ...ours } });
    };
  }
  patch(folder, () => {
    isAgent = true;
  });
  syncBuiltinESMExports();
};

function givesTerminal(stdio) {
  const input = Array.isArray(stdio) ? stdio[0] : stdio;
  return input === 'inherit' || input === 0 || input?.fd === 0;
}
