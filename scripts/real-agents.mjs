/** Installs the real agent CLIs, and runs a program beside them with no network but loopback. */
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { setUp } from './setup/index.mjs';
import { CACHE, mustRun, OWN_DESKTOP, QUIET_NPM, run, say } from './shell.mjs';

const PINNED = {
  '@anthropic-ai/claude-code': '2.1.358',
  '@openai/codex': '0.177.3',
  '@moonshot-ai/kimi-code': '2.1.0',
  '@google/gemini-cli': '0.72.0',
  'opencode-ai': '1.19.5',
};
/** It has neither `--no-daemon` nor an `Interrupt` hook, and must start all the same. */
const OLD_CODEX = { '@openai/codex': '0.146.0' };
/** Their other install scripts are not run. These only put a binary in place. */
const INSTALL_SCRIPTS = { '@anthropic-ai/claude-code': 'install.cjs', 'opencode-ai': 'postinstall.mjs' };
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

/** Gives the folder that holds their commands. */
async function installAgents(versions) {
  const prefix = join(CACHE, `agents-${Object.values(versions).join('-')}`);
  const finished = join(prefix, 'installed');
  if (!existsSync(finished)) {
    say(`Installing ${Object.keys(versions).join(', ')}`);
    mkdirSync(prefix, { recursive: true });
    writeFileSync(join(prefix, 'package.json'), JSON.stringify({ private: true, dependencies: versions }));
    await mustRun('npm', ['install', '--prefix', prefix, '--ignore-scripts', ...QUIET_NPM]);
    for (const [name, script] of Object.entries(INSTALL_SCRIPTS)) {
      if (name in versions) await mustRun(process.execPath, [join(prefix, 'node_modules', name, script)]);
    }
    writeFileSync(finished, '');
  }
  return join(prefix, 'node_modules/.bin');
}

function newestVersions() {
  const newest = (name) => execFileSync('npm', ['view', name, 'version'], { encoding: 'utf8' }).trim();
  return Object.fromEntries(Object.keys(PINNED).map((name) => [name, newest(name)]));
}

/**
 * Runs `args` on Electron's Node, and gives the exit status. The agents' scratch homes go in `homes`.
 * With `window`, there is a display to open the app on. `tools` are more folders for its PATH,
 * and `variables` more of its environment, as `NAME=value`.
 */
export async function runWithAgents(
  args,
  { latest = false, window = false, homes = join(CACHE, 'homes'), tools = [], variables = [] } = {},
) {
  // Each agent starts the MCP server from the build.
  const electron = await setUp({ tests: true, build: true });
  const [unshare, ...offline] = offlineCommand();
  const agents = await installAgents(latest ? newestVersions() : PINNED);
  const path = [agents, await installNode(), ...tools, ...SYSTEM_PATH].join(delimiter);
  // Nothing else is inherited, so no key or setting of the user's can reach an agent.
  const env = [`PATH=${path}`, `HOME=${homedir()}`, `INTERLOCK_AGENT_HOMES=${homes}`, 'LANG=C.UTF-8', ...variables];
  env.push(`INTERLOCK_OLD_CODEX=${join(await installAgents(OLD_CODEX), 'codex')}`);
  const asNode = ['ELECTRON_RUN_AS_NODE=1', 'NODE_NO_WARNINGS=1'];
  const desktop = window ? [`ELECTRON_PATH=${electron}`, ...OWN_DESKTOP] : [];
  return run(unshare, [...offline, 'env', '-i', ...env, ...asNode, ...desktop, electron, ...args]);
}
