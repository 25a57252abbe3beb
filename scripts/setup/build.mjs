import { readdirSync, statSync } from 'node:fs';
import { inRoot, mustRun, say } from '../shell.mjs';
import { gatherPrebuilds } from './prebuilds.mjs';

const SETTINGS = ['electron.vite.config.ts', 'package-lock.json', 'tsconfig.json'];
const OUTPUTS = [
  'main/index.js',
  'main/cli.js',
  'main/mcp.js',
  'main/practice.js',
  'prebuilds',
  'preload/index.cjs',
  'renderer/index.html',
];

export async function buildIfStale() {
  const sources = readdirSync(inRoot('src'), { recursive: true }).filter((path) => !/\.test\.tsx?$/.test(path));
  const inputs = [...sources.map((path) => inRoot('src', path)), ...SETTINGS.map((path) => inRoot(path))];
  const built = Math.min(...OUTPUTS.map((path) => changedAt(inRoot('out', path))));
  if (inputs.every((path) => changedAt(path) <= built)) return;
  say('Building');
  await mustRun('npm', ['run', '--silent', 'build', '--', '--logLevel', 'warn']);
  await gatherPrebuilds();
}

function changedAt(path) {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}
