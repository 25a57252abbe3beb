/** What panes have shown comes back after a reboot, from files that are private, bounded and the user's to switch off. */
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { replay } from '../src/main/terminal/journal.ts';
import { startGateway, until } from './support/gateway.ts';
import { startKept } from './support/kept.ts';
import { scratchHome, scribe } from './support/server.ts';

const SHELL = { command: ['bash', '--norc'] };
const SWITCHED_OFF = '{ "terminal": { "save_scrollback": false } }';

const filesIn = ({ dataDir }) => readdirSync(join(dataDir, 'screens')).map((name) => join(dataDir, 'screens', name));
const linesIn = (screen) => screen.lines().map(stripVTControlCharacters);
const numbersIn = (screen) =>
  linesIn(screen)
    .filter((line) => /^\d+$/.test(line))
    .map(Number);
const upTo = (count: number) => Array.from({ length: count }, (_, index) => index + 1);

async function start(home?: string) {
  const gateway = await startGateway({ home });
  onTestFinished(gateway.stop);
  return gateway;
}

test('after a crash and then a power cut, a shell has its scrollback, and an agent has it out of view', async () => {
  const kept = await startKept();
  const [shell, agent] = [await kept.launch(SHELL), await kept.launch(scribe(kept.home))];
  await shell.type('seq 3000\r');
  await shell.shows(/^3000$/m);
  await agent.request(await agent.enqueue('earlier'), 'completed');
  await kept.changeCore('kill -9');
  await kept.first.cutPower();

  const gateway = await start(kept.home);
  const screenOf = ({ id }) => gateway.core.agents.get(id).terminal.screen;
  expect(numbersIn(screenOf(shell))).toEqual(upTo(3000));
  await gateway.attach(shell).shows(/^3000\n.*\n── Restored.*\n.+/m);
  await gateway.attach(agent).ready();
  expect(await gateway.attach(agent).screen()).not.toContain('earlier');
  expect(linesIn(screenOf(agent))).toContain('● earlier');
});

test('the files are private and bounded, and go with a cleared scrollback and a closed pane', async () => {
  const gateway = await start();
  const shell = await gateway.launch(SHELL);
  await shell.type('seq 2000000; echo over\r');
  await shell.shows(/^over$/m, 50_000);
  const [file] = filesIn(gateway);
  await until(() => statSync(file).size < 400_000);
  expect([file, join(file, '..')].map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o700]);
  expect(numbersIn(replay(file))).toEqual(numbersIn(gateway.core.agents.get(shell.id).terminal.screen));

  await gateway.operate('terminal.clear', { agent: shell.id });
  await until(() => !readFileSync(file, 'utf8').includes('1999000'));
  await shell.close();
  expect(filesIn(gateway)).toEqual([]);
});

test('switching it off removes the files, and switching it on writes them again', async () => {
  const gateway = await start();
  const shell = await gateway.launch(SHELL);
  const settings = join(gateway.dataDir, 'settings.jsonc');
  writeFileSync(settings, SWITCHED_OFF);
  await until(() => filesIn(gateway).length === 0);
  await shell.type('seq 5\r');
  await shell.shows(/^5$/m);
  expect(filesIn(gateway)).toEqual([]);

  writeFileSync(settings, '{}');
  await until(() => gateway.core.settings.current.terminal.save_scrollback);
  await shell.type('\r');
  await until(() => filesIn(gateway).length === 1);
  expect(numbersIn(replay(filesIn(gateway)[0]))).toEqual(upTo(5));
});

test('with it off, a screen still outlasts a crash, and no file has its text', async () => {
  const home = scratchHome();
  mkdirSync(join(home, 'data'));
  writeFileSync(join(home, 'data/settings.jsonc'), SWITCHED_OFF);
  const kept = await startKept(home);
  const shell = await kept.launch(SHELL);
  await shell.type('echo sec""ret\r');
  await shell.shows('secret');
  await kept.changeCore('kill -9');
  expect(await shell.screen()).toContain('secret');
  const files = readdirSync(kept.dataDir, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  expect(files.filter(({ parentPath, name }) => readFileSync(join(parentPath, name)).includes('secret'))).toEqual([]);
});

test.for([
  ['cut short', (text) => `${text}\xff{"cols":3`, upTo(5)],
  ['emptied', () => '', []],
  ['overwritten', () => '\0\xff{]\n', []],
])('a pane whose file was %s still opens', async ([, damage, numbers]) => {
  const home = scratchHome();
  const first = await start(home);
  const shell = await first.launch(SHELL);
  await shell.type('seq 5\r');
  await shell.shows(/^5$/m);
  await first.stop();
  const [file] = filesIn(first);
  writeFileSync(file, damage(readFileSync(file, 'latin1')), 'latin1');

  const pane = (await start(home)).core.agents.get(shell.id);
  expect([pane.view().exit_code, numbersIn(pane.terminal.screen)]).toEqual([null, numbers]);
});

test('bytes that are no text, and characters that come in halves, are restored as they were shown', async () => {
  const gateway = await start();
  const halves = String.raw`printf 'a\377{"cols":9,"rows":2}\nb\360\237'; read -r _; printf '\230\200 c\n'; cat`;
  const pane = await gateway.launch({ command: ['sh', '-c', `stty -echo; ${halves}`] });
  await pane.shows(/^b$/m);
  await gateway.operate('terminal.resize', { agent: pane.id, cols: 50, rows: 9 });
  await pane.type('\r');
  await pane.shows('b😀 c');
  const { lines, cols } = replay(filesIn(gateway)[0]).frame();
  expect([cols, ...lines.slice(0, 2)]).toEqual([50, 'a\uFFFD{"cols":9,"rows":2}', 'b😀 c']);
});

test('a file in the released format opens', () => {
  const file = join(scratchHome(), 'pane.journal');
  const snapshot = '{"cols":20,"rows":3,"title":"T","ansi":"2\\u001b[2;1H","scrollback":["\\u001b[0;31m1\\u001b[0m"]}';
  writeFileSync(file, `${snapshot}\n3\r\n\xff{"cols":30,"rows":4}\n4`, 'latin1');
  const screen = replay(file);
  expect([numbersIn(screen), screen.size, screen.frame().title]).toEqual([upTo(4), { cols: 30, rows: 4 }, 'T']);
});
