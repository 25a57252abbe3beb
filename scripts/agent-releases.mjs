/** The real agents' releases on npm, each installed once into a cache folder of its own. */
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CACHE, mustRun, QUIET_NPM, say } from './shell.mjs';

/** `pinned` is what the tests run. No install script is run but `script`, which only puts a binary in place. */
export const PACKAGES = {
  claude: { name: '@anthropic-ai/claude-code', pinned: '2.1.358', script: 'install.cjs' },
  // It is not built in. test/agents/declared.test.ts declares it.
  cn: { name: '@continuedev/cli', pinned: '1.5.47', isDeclared: true },
  codex: { name: '@openai/codex', pinned: '0.177.3' },
  copilot: { name: '@github/copilot', pinned: '1.0.102' },
  gemini: { name: '@google/gemini-cli', pinned: '0.72.0' },
  kimi: { name: '@moonshot-ai/kimi-code', pinned: '2.1.0' },
  opencode: { name: 'opencode-ai', pinned: '1.19.5', script: 'postinstall.mjs' },
  pi: { name: '@earendil-works/pi-coding-agent', pinned: '1.11.0' },
  qwen: { name: '@qwen-code/qwen-code', pinned: '0.24.4' },
};

export const BUILT_IN = Object.keys(PACKAGES).filter((agent) => !PACKAGES[agent].isDeclared);

/** opencode 2 has the same command as opencode 1, in another package. */
const OPENCODE_2 = { name: '@opencode/cli', script: 'postinstall.mjs' };

function packageOf(agent, version) {
  return agent === 'opencode' && Number.parseInt(version, 10) >= 2 ? OPENCODE_2 : PACKAGES[agent];
}

function view(agent, ...fields) {
  const options = { encoding: 'utf8', maxBuffer: Infinity };
  return JSON.parse(execFileSync('npm', ['view', '--json', PACKAGES[agent].name, ...fields], options) || 'null');
}

/** The version that this tag of npm's stands for now. */
export function newestVersion(agent, tag = 'latest') {
  const version = view(agent, 'dist-tags')?.[tag];
  if (!version) throw new Error(`${PACKAGES[agent].name} has no release tagged "${tag}".`);
  return version;
}

/** Oldest first, with no prereleases. `date` is written as 2026-10-01. npm keeps the times of withdrawn versions too. */
export function versionsSince(agent, date) {
  const { versions, time } = view(agent, 'versions', 'time');
  return versions
    .filter((version) => /^[\d.]+$/.test(version) && time[version] >= date)
    .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));
}

export function releaseFolder(agent, version) {
  return join(CACHE, 'agents', `${agent}-${version}`);
}

/** Gives the folder that holds its command. It gets its name only once it is whole, so two runs can install at once. */
export async function installAgent(agent, version = PACKAGES[agent].pinned) {
  const { name, script } = packageOf(agent, version);
  const prefix = releaseFolder(agent, version);
  if (!existsSync(prefix)) {
    say(`Installing ${name} ${version}`);
    mkdirSync(join(CACHE, 'agents'), { recursive: true });
    const unfinished = mkdtempSync(`${prefix}.`);
    try {
      writeFileSync(join(unfinished, 'package.json'), JSON.stringify({ dependencies: { [name]: version } }));
      await mustRun('npm', ['install', '--prefix', unfinished, '--ignore-scripts', ...QUIET_NPM]);
      const installer = script && join(unfinished, 'node_modules', name, script);
      if (installer && existsSync(installer)) await mustRun(process.execPath, [installer]);
      if (!existsSync(prefix)) renameSync(unfinished, prefix);
    } finally {
      rmSync(unfinished, { recursive: true, force: true });
    }
  }
  return join(prefix, 'node_modules/.bin');
}
