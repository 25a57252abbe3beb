/** The scripts in resources/preload, in real Node processes that do to their files what the agents do. */
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { beforeEach, describe, expect, test } from 'vitest';
import { preload } from './preload.ts';

let home: string;
let appRoot: string;
beforeEach(() => {
  home = fs.mkdtempSync(join(tmpdir(), 'interlock-preload-'));
  appRoot = join(home, 'My "Apps"');
  fs.cpSync(join(import.meta.dirname, '../../../resources/preload'), join(appRoot, 'resources/preload'), {
    recursive: true,
  });
  return () => fs.rmSync(home, { recursive: true });
});

const PRELUDE = `
  import { execSync, spawnSync } from 'node:child_process';
  import { existsSync } from 'node:fs';
  import { readdir, readFile, rename, writeFile } from 'node:fs/promises';
  const list = process.env.HOME + '/.kimi-code/plugins/installed.json';
  const extensions = process.env.HOME + '/.gemini/extensions';
`;

function put(file, text) {
  fs.mkdirSync(dirname(join(home, file)), { recursive: true });
  fs.writeFileSync(join(home, file), text);
  return join(home, file);
}

function run(agent, script, theirs = {}) {
  const env = { HOME: home, PATH: process.env.PATH, ELECTRON_RUN_AS_NODE: '1', ...theirs };
  const added = preload(agent, { appRoot, env, scratch: join(home, 'scratch') });
  const options = { env: { ...env, ...added }, encoding: 'utf8' };
  return execFileSync(process.execPath, [put('agent.mjs', PRELUDE + script)], options).trim();
}

describe('the environment', () => {
  const REPORT = `'echo "\${NODE_OPTIONS-unset} \${INTERLOCK_PRELOAD-unset}"'`;

  test.each([
    [{}, 'unset unset'],
    [{ NODE_OPTIONS: '--no-deprecation' }, '--no-deprecation unset'],
  ])("a tool gets the user's %j and nothing of ours, even from a version that never looks for plugins", (env, seen) => {
    expect(run('kimi', `console.log(String(execSync(${REPORT})))`, env)).toBe(seen);
  });

  test('an editor that the agent hands the terminal to gets nothing of ours', () => {
    expect(run('kimi', `await readFile(list, 'utf8'); execSync(${REPORT}, { stdio: 'inherit' })`)).toBe('unset unset');
  });

  test('a launcher hands the preload on to the agent', () => {
    const agent = put(
      'inner.mjs',
      `${PRELUDE} console.log((await readdir(extensions)).length, process.env.NODE_OPTIONS)`,
    );
    const launcher = `spawnSync(process.execPath, ['${agent}'], { stdio: ['inherit', 'inherit', 'inherit'] })`;
    expect(run('gemini', launcher)).toBe('1 undefined');
  });
});

describe('Kimi Code', () => {
  const LIST = '.kimi-code/plugins/installed.json';
  const THEIRS = JSON.stringify({ version: 1, plugins: [{ id: 'theirs', root: '/p' }] }, null, 2);
  const SHOW = `console.log(await readFile(list, 'utf8'))`;
  const idsSeen = () => JSON.parse(run('kimi', SHOW)).plugins.map(({ id }) => id);

  test("it sees our plugin after the user's, or alone", () => {
    expect(idsSeen()).toEqual(['interlock-hooks']);
    put(LIST, THEIRS);
    expect(idsSeen()).toEqual(['theirs', 'interlock-hooks']);
  });

  test('it sees a broken list as it is', () => {
    put(LIST, '{"plugins": [{');
    expect(run('kimi', SHOW)).toBe('{"plugins": [{');
  });

  test.each([
    ['by a rename', `await writeFile(list + '.tmp', text); await rename(list + '.tmp', list)`],
    ['in place', `await writeFile(list, text, 'utf8')`],
  ])('a list that it saves %s is without our plugin', (_, save) => {
    const file = put(LIST, THEIRS);
    run('kimi', `const text = (await readFile(list, 'utf8')).replace('"/p"', '"/moved"'); ${save}`);
    expect(fs.readFileSync(file, 'utf8')).toBe(THEIRS.replace('/p', '/moved'));
  });
});

describe('Gemini CLI', () => {
  const LOAD = `if (existsSync(extensions)) console.log(JSON.stringify(await readdir(extensions)))`;
  const foldersSeen = () => JSON.parse(run('gemini', LOAD)).map((name) => join(home, '.gemini/extensions', name));

  test("it sees our extension after the user's, or alone", () => {
    const ours = join(home, 'scratch/interlock-hooks');
    expect(foldersSeen()).toEqual([ours]);
    const theirs = dirname(put('.gemini/extensions/mine/gemini-extension.json', '{}'));
    expect(foldersSeen()).toEqual([theirs, ours]);
  });
});
