/** Installs the real agent CLIs, and runs a program beside them with no network but loopback. */
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { installAgent, PACKAGES } from './agent-releases.mjs';
import { setUp } from './setup/index.mjs';
import { CACHE, mustRun, OWN_DESKTOP, run, say } from './shell.mjs';

/** It has neither `--no-daemon` nor an `Interrupt` hook, and must start all the same. */
const OLD_CODEX = '0.146.0';
/** Kimi Code needs Node 22.19. */
const NODE_MAJOR = 24;
const SYSTEM_PATH = ['/usr/local/bin', '/usr/bin', '/bin', '/usr/sbin', '/sbin'];

/** The command that runs its arguments in a network of their own. */
function offlineCommand() {
  const script = `PATH=${SYSTEM_PATH.join(delimiter)} ip link set lo up && exec "$@"`;
  const args = [process.getuid() === 0 ? '-n' : '-rn', 'sh', '-c', script, 'offline'];
  const { status, error, stderr } = spawnSync('unshare', [...args, 'true'], { encoding: 'utf8' });
  if (status === 0) return ['unshare', ...args];
  throw new Error(
    `The real agents are only run in a network namespace, and none can be made here: ${error?.message ?? stderr.trim()}\n` +
      'This needs Linux with `unshare` and `ip`, and either root or unprivileged user namespaces.',
  );
}

/** Gives a folder that holds a new enough `node`. */
async function installNode() {
  if (Number.parseInt(process.versions.node, 10) >= NODE_MAJOR) return dirname(process.execPath);
  const prefix = join(CACHE, `node-${NODE_MAJOR}`);
  if (!existsSync(join(prefix, 'bin/node'))) {
    if (spawnSync('micromamba', ['--version']).error) {
      throw new Error(`The agents need Node ${NODE_MAJOR}. Run this with it, or install micromamba to fetch it.`);
    }
    say(`Installing Node ${NODE_MAJOR} for the agents`);
    await mustRun('micromamba', ['create', '-q', '-y', '-p', prefix, '-c', 'conda-forge', `nodejs=${NODE_MAJOR}`]);
  }
  return join(prefix, 'bin');
}

/**
 * Runs `args` on Electron's Node, and gives the exit status. The agents' scratch homes go in `homes`.
 * With `window`, there is a display to open the app on. `tools` are more folders for its PATH,
 * and `variables` more of its environment, as `NAME=value`. `versions` has the agents that are not to be the pinned ones.
 * With `only`, no other agent is installed or on the PATH.
 */
export async function runWithAgents(
  args,
  { versions = {}, only, window = false, homes = join(CACHE, 'homes'), tools = [], variables = [] } = {},
) {
  // Each agent starts the MCP server from the build.
  const electron = await setUp({ tests: true, build: true });
  const [unshare, ...offline] = offlineCommand();
  const [oldCodex, ...agents] = await Promise.all([
    only ? null : installAgent('codex', OLD_CODEX),
    ...(only ? [only] : Object.keys(PACKAGES)).map((agent) => installAgent(agent, versions[agent])),
  ]);
  const path = [...agents, await installNode(), ...tools, ...SYSTEM_PATH].join(delimiter);
  // Nothing else is inherited, so no key or setting of the user's can reach an agent.
  const env = [`PATH=${path}`, `HOME=${homedir()}`, `INTERLOCK_AGENT_HOMES=${homes}`, 'LANG=C.UTF-8', ...variables];
  if (oldCodex) env.push(`INTERLOCK_OLD_CODEX=${join(oldCodex, 'codex')}`);
  const asNode = ['ELECTRON_RUN_AS_NODE=1', 'NODE_NO_WARNINGS=1'];
  const desktop = window ? [`ELECTRON_PATH=${electron}`, ...OWN_DESKTOP] : [];
  return run(unshare, [...offline, 'env', '-i', ...env, ...asNode, ...desktop, electron, ...args]);
}
