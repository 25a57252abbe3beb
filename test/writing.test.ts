/** What the prompt editor asks of the core: a folder's files, attachments and saved prompts. */
import { existsSync, mkdirSync, readFileSync, rmSync, statSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { Attachments } from '../src/main/palette/attachments.ts';
import { cliOf } from './support/cli.ts';
import { test } from './support/fixtures.ts';
import { APP_ROOT, until } from './support/gateway.ts';
import { program } from './support/program.ts';
import { makeRepository } from './support/repository.ts';

const ICON = join(APP_ROOT, 'resources/icon.png');
const HOUR_MS = 3_600_000;

function put(folder: string, files: Record<string, string | Buffer>) {
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), contents);
  }
}

test('files are found by a few letters, without the ignored and the deleted', async ({ gateway }) => {
  const find = async (query: string, cwd = gateway.cwd) => (await gateway.operate('files.find', { cwd, query })).paths;
  makeRepository(gateway.cwd);
  put(gateway.cwd, { '.gitignore': 'dist\r\n', 'dist/retry.js': '', 'docs/my café (1).md': '', 'real-entry.ts': '' });
  expect(await find('')).toEqual(['docs/', 'real-entry.ts', 'src/', '.gitignore']);
  expect(await find('retry')).toEqual(['src/retry.ts', 'real-entry.ts']);
  expect(await find('my café (')).toEqual(['docs/my café (1).md']);
  expect(await find('[*\\')).toEqual([]);
  rmSync(join(gateway.cwd, 'src/retry.ts'));
  expect(await find('retry')).toEqual(['real-entry.ts']);

  put(gateway.home, { 'plain/a/note.txt': '', 'plain/node_modules/note.js': '' });
  expect(await find('note', join(gateway.home, 'plain'))).toEqual(['a/note.txt']);
  await expect(find('', '/no/such')).rejects.toThrow('There is no folder /no/such.');
});

test('an attachment is private, and outlasts its week while a queued prompt names it', async ({ gateway, agent }) => {
  const keep = (name: string, data: Buffer) =>
    gateway.call('POST', '/v1/operations/attachments.keep', { name, data: data.toString('base64') });
  const [queued, unused] = [
    (await keep('../a b.jpeg', readFileSync(ICON))).body,
    (await keep('log.txt', Buffer.alloc(9e6))).body,
  ];
  expect([queued, unused]).toEqual([
    { path: expect.stringMatching(/\/data\/attachments\/\w{16}\/a-b\.png$/), is_picture: true },
    { path: expect.stringMatching(/\/log\.txt$/), is_picture: false },
  ]);
  expect([queued.path, dirname(queued.path)].map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o700]);
  expect((await keep('big.png', Buffer.alloc(21 * 2 ** 20))).body.detail.detail).toMatch(/big.png is over 20 MiB/);
  await expect(gateway.operate('attachments.get', { path: join(gateway.dataDir, 'gateway.json') })).rejects.toThrow(
    'no longer kept',
  );

  await gateway.call('PATCH', `${agent.base}/requests`, { paused: true });
  await agent.enqueue(`Look\n${queued.path}`);
  for (const { path } of [queued, unused]) utimesSync(dirname(path), 0, 0);
  await keep('new.txt', Buffer.from('new'));
  expect([queued.path, unused.path].map(existsSync)).toEqual([true, false]);
});

test('clearing the history removes the attachments that no reply or waiting task names', async ({ gateway, agent }) => {
  const keep = async (name: string) => (await gateway.operate('attachments.keep', { name, data: 'AAAA' })).path;
  const paths = [await keep('reply'), await keep('task'), await keep('unused')];
  await gateway.operate('replies.keep', { id: agent.id, text: paths[0], receipt: null });
  writeFileSync(gateway.core.settings.path, '{"tasks": {"at_once": 1}}');
  await until(() => gateway.core.settings.current.tasks.at_once === 1);
  const command = program(gateway.home, 'exec cat');
  for (const objective of ['Go first', `Read ${paths[1]}`]) {
    await gateway.call('POST', '/v1/tasks', { objective, agent: { profile: 'claude', command } });
  }
  for (const path of paths) utimesSync(dirname(path), 0, 0);
  await gateway.call('DELETE', '/v1/history');
  expect(paths.map(existsSync)).toEqual([true, true, false]);
});

test('the oldest attachment makes room for a new one, unless it is from the last hour', async ({ gateway }) => {
  let now = 0;
  const attachments = new Attachments(gateway.dataDir, { now: () => now }, () => [], 10);
  const keep = async (name: string) => (await attachments.keep(name, Buffer.from('four'))).path;
  const first = await keep('a');
  now += 1000;
  const second = await keep('b');
  await expect(keep('c')).rejects.toThrow('There is no room');
  now += 2 * HOUR_MS;
  expect([first, second, await keep('c')].map(existsSync)).toEqual([false, true, true]);
});

test('saved prompts are read as users save them, and each bad file names its cause', async ({ gateway }) => {
  const folder = join(makeRepository(gateway.cwd), '.interlock/prompts');
  put(gateway.dataDir, { 'prompts/mine.txt': 'Mine' });
  put(folder, {
    'review.md': '\uFEFFReview\r\nit\r\n',
    'blank.md': '\n',
    'escape.md': 'a\n\x1b[201~',
    'hidden.md': 'a\u{E0041}',
    'latin.md': Buffer.from('café', 'latin1'),
  });
  symlinkSync(join(gateway.dataDir, 'gateway.json'), join(folder, 'link.md'));
  const cwd = join(gateway.cwd, 'src');
  const { prompts, errors } = await gateway.operate('savedPrompts.list', { cwd });
  expect(prompts).toMatchObject([
    { name: 'mine', origin: 'user', text: 'Mine' },
    { name: 'review', origin: 'project', text: 'Review\nit' },
  ]);
  expect(errors.map(({ file, message }) => `${file.slice(folder.length)}: ${message}`)).toEqual([
    '/blank.md: The prompt is blank.',
    expect.stringMatching(/^\/escape.md: .* on line 2/),
    '/hidden.md: Line 1 has characters that hide or reorder text.',
    '/latin.md: It is not UTF-8 text. Save it again as UTF-8.',
    '/link.md: A link leads out of the project.',
  ]);

  const save = (more: object) =>
    gateway.operate('savedPrompts.save', { name: 'Review', text: 'New', origin: 'project', cwd, ...more });
  await expect(save({})).rejects.toThrow('A prompt named "review" is already saved there.');
  await expect(save({ name: '../up' })).rejects.toThrow('cannot begin with a dot');
  await save({ replace: true });
  expect(readFileSync(join(folder, 'review.md'), 'utf8')).toBe('New\n');

  put(gateway.home, { 'dotfiles/review.md': 'Old' });
  symlinkSync(join(gateway.home, 'dotfiles/review.md'), join(gateway.dataDir, 'prompts/review.md'));
  await save({ origin: 'user', replace: true });
  expect(readFileSync(join(gateway.home, 'dotfiles/review.md'), 'utf8')).toBe('New\n');
});

test('the command line saves a prompt, attaches a picture, and chooses a model and a mode', async ({
  gateway,
  agent,
}) => {
  const cli = cliOf(gateway);
  await cli('prompts', 'save', 'review', 'Review it', '--project');
  expect((await cli('prompts', 'show', 'review')).stderr).toContain('add --project');
  expect((await cli('prompts', 'show', 'review', '--project')).stdout).toBe('Review it\n');

  await cli('send', agent.name, 'Look', '--queue', '--picture', ICON);
  expect((await agent.requests()).requests[0].prompt).toMatch(/^Look\n\/.*\/attachments\/\w+\/icon\.png$/);

  put(gateway.cwd, { kimi: '#!/bin/sh\necho "flags: $*"; exec cat' });
  const started = cli('start', 'kimi', '--model', 'k2', '--permission-mode', 'plan', '--json', '--', 'sh', './kimi');
  await gateway.attach(await started.json()).shows('flags: --model k2 --plan');
});

test('no pane chooses a model or a mode, and no model passes for a flag', async ({ gateway, agent }) => {
  const start = async (spec: object, token?: string) =>
    (await gateway.call('POST', '/v1/agents', { profile: 'claude', ...spec }, token)).body.detail.error_code;
  expect(await start({ permission_mode: 'skip' }, agent.token)).toBe('forbidden');
  expect(await start({ model: 'opus' }, agent.token)).toBe('forbidden');
  expect((await gateway.call('POST', '/v1/agents', { profile: 'claude', model: '--yolo' })).body.detail.detail).toMatch(
    /^model: /,
  );
});
