/** The real agents' releases on npm, each installed once into a cache folder of its own. */
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CACHE, mustRun, QUIET_NPM, say } from './shell.mjs';

/** `pinned` is what the tests run. No install script is run but `script`, which only puts a binary in place. */
export const PACKAGES = {
  claude: { name: '@anthropic-ai/claude-code', pinned: '2.1.358', script: 'install.cjs' },
  // It is not built in. test/agents/declared.test.ts declares it.
  cn: { name: '@continuedev/cli', pinned: '1.5.47' },
  codex: { name: '@openai/codex', pinned: '0.177.3' },
  copilot: { name: '@github/copilot', pinned: '1.0.102' },
  gemini: { name: '@google/gemini-cli', pinned: '0.72.0' },
  kimi: { name: '@moonshot-ai/kimi-code', pinned: '2.1.0' },
  opencode: { name: 'opencode-ai', pinned: '1.19.5', script: 'postinstall.mjs' },
  pi: { name: '@earendil-works/pi-coding-agent', pinned: '1.11.0' },
  qwen: { name: '@qwen-code/qwen-code', pinned: '0.24.4' },
};

export function newestVersion(agent) {
  return execFileSync('npm', ['view', PACKAGES[agent].name, 'dist-tags.latest'], { encoding: 'utf8' }).trim();
}

/** Gives the folder that holds its command. It gets its name only once it is whole, so two runs can install at once. */
export async function installAgent(agent, version = PACKAGES[agent].pinned) {
  const { name, script } = PACKAGES[agent];
  const prefix = join(CACHE, 'agents', `${agent}-${version}`);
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
