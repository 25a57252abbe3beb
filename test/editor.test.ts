import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { editorCommand } from '../src/main/editor/command.ts';
import { Settings } from '../src/shared/settings.ts';
import { type Gateway, startGateway, until } from './support/gateway.ts';

let gateway: Gateway;
let bin: string;

beforeAll(async () => {
  gateway = await startGateway({ env: { SHELL: '/bin/sh', VISUAL: 'vi' } });
  bin = join(gateway.home, 'my bin');
  mkdirSync(bin);
  const script = `#!/bin/sh\nprintf '%s\\n' "$@" >"$HOME/opened"`;
  for (const name of ['code', 'nano', 'vim.basic', 'odd', 'xdg-open'])
    writeFileSync(join(bin, name), script, { mode: 0o755 });
  symlinkSync('vim.basic', join(bin, 'editor'));
});
afterAll(() => gateway.stop());

const FILE = '/p/{line} $&.ts';

test.each([
  [{ VISUAL: 'code --wait', EDITOR: 'nano' }, {}, ['code', '--wait', '--goto', `${FILE}:12:5`], false],
  [{ VISUAL: 'gone', EDITOR: `nano --rcfile "a b"` }, {}, ['nano', '--rcfile', 'a b', '+12,5', FILE], true],
  [{ EDITOR: 'editor' }, {}, ['editor', '+normal!12G5|', FILE], true],
  [{ EDITOR: 'odd' }, {}, ['odd', FILE], true],
  [{ EDITOR: 'xdg-open' }, {}, ['code', '--goto', `${FILE}:12:5`], false],
  [{}, {}, ['code', '--goto', `${FILE}:12:5`], false],
  [{ VISUAL: 'code' }, { command: ['nano'] }, ['nano', '+12,5', FILE], true],
  [{}, { command: ['odd', '-l{line}', '{file}'], opens_in: 'window' }, ['odd', '-l12', FILE], false],
])('with %o and the setting %o', (env, editor, [program, ...args], inPane) => {
  const chosen = editorCommand({ path: FILE, line: 12, column: 5 }, Settings.parse({ editor }).editor, {
    ...env,
    PATH: bin,
  });
  expect(chosen).toEqual({ command: [join(bin, program), ...args], inPane });
});

test('no setting makes the file a program or part of a script, and a missing editor is named', () => {
  for (const command of [['{file}'], ['sh', '-c', 'vim {file}']]) {
    expect(Settings.safeParse({ editor: { command } }).success).toBe(false);
  }
  const open = (command: string[]) => () =>
    editorCommand({ path: FILE, line: 1, column: 1 }, { command, opens_in: 'auto' }, { PATH: '/nowhere' });
  expect(open([])).toThrow('No editor was found');
  expect(open(['gone'])).toThrow('"gone" was not found');
});

test("a file opens from the pane's present folder, whatever its name, and is never run", async () => {
  const name = '+!touch ran; $(touch ran) --help';
  const folder = join(gateway.cwd, 'src');
  mkdirSync(folder);
  writeFileSync(join(folder, name), '#!/bin/sh\ntouch ran\nthird line\n', { mode: 0o755 });
  const shell = await gateway.launch({ command: ['sh'] });
  await shell.type('cd src; echo in" "src\r');
  await shell.shows('in src');
  const open = (path: string) => gateway.call('POST', '/v1/editor', { pane: shell.id, path, line: 3 });
  expect([(await open('missing')).status, (await open('.')).status]).toEqual([404, 404]);

  const editor = gateway.attach({ id: (await open(name)).body.id, name });
  await editor.shows('third line');
  await editor.type('Ithe \x1b:wq\r');
  await until(() => !gateway.core.agents.find(editor.id));
  expect(readFileSync(join(folder, name), 'utf8')).toContain('\nthe third line');

  const configure = async (program: string) => {
    writeFileSync(
      join(gateway.dataDir, 'settings.jsonc'),
      JSON.stringify({ editor: { command: [program], opens_in: 'window' } }),
    );
    await until(() => gateway.core.settings.current.editor.command[0] === program);
  };
  await configure(join(bin, 'code'));
  expect((await open(name)).body).toEqual({ id: null });
  const opened = join(gateway.home, 'opened');
  await until(() => existsSync(opened) && readFileSync(opened, 'utf8') === `--goto\n${join(folder, name)}:3:1\n`);
  expect(existsSync(join(folder, 'ran'))).toBe(false);
});
