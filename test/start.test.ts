/** Starting an agent with its worktree and its first prompt is one operation, whoever asks. */
import { existsSync, mkdirSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { cliOf } from './support/cli.ts';
import { test } from './support/fixtures.ts';
import { until } from './support/gateway.ts';
import { git, makeRepository } from './support/repository.ts';
import { scribe, takenIn } from './support/server.ts';

test('the agent starts in its worktree, and takes its first prompt once', async ({ gateway }) => {
  const cwd = join(makeRepository(gateway.cwd), 'src');
  const order = { ...scribe(gateway.home), cwd, worktree: { branch: 'fix' }, prompt: 'Begin' };
  const { status, body } = await gateway.call('POST', '/v1/agents', order);

  expect([status, body]).toMatchObject([201, { name: 'practice', worktree: { branch: 'fix' } }]);
  expect(gateway.core.agents.get(body.id).view().cwd).toBe(join(body.worktree.path, 'src'));
  expect((await gateway.attach(body).requests()).requests).toMatchObject([{ request_id: body.request_id }]);
  await until(() => takenIn(gateway.home).length > 0);
  expect(takenIn(gateway.home)).toEqual(['Begin']);
});

test('a start that is refused leaves no branch and no pane behind', async ({ gateway, agent }) => {
  const cwd = makeRepository(gateway.cwd);
  const refusal = async (order: object, token?: string) => {
    const whole = { profile: 'practice', cwd, worktree: true, ...order };
    return (await gateway.call('POST', '/v1/agents', whole, token)).body.detail.detail;
  };
  writeFileSync(gateway.core.settings.path, JSON.stringify({ agents: { practice: { command: ['cat'] } } }));
  await until(() => gateway.core.settings.current.agents.practice);

  expect(await refusal({ name: agent.name })).toMatch(/already open/);
  expect(await refusal({ command: ['no-such-program'] })).toMatch(/was not found/);
  expect(await refusal({ profile: 'shell', prompt: 'ls' })).toMatch(/takes no first prompt/);
  expect(await refusal({ prompt: 'a\x1b[201~b' })).toMatch(/paste-end marker/);
  expect(await refusal({ prompt: '/login' }, agent.token)).toMatch(/but not \/login/);
  expect(git(cwd, 'branch', '--format=%(refname:short)')).toBe('main');
  expect(gateway.core.agents.list()).toHaveLength(1);
});

test('of two starts that race for one name, the loser leaves no branch or worktree', async ({ gateway }) => {
  const cwd = makeRepository(gateway.cwd);
  const start = (branch) =>
    gateway.call('POST', '/v1/agents', { name: 'same', command: ['cat'], cwd, worktree: { branch } });
  const replies = await Promise.all([start('one'), start('two')]);

  expect(replies.map(({ status }) => status).sort()).toEqual([201, 409]);
  const { branch } = replies.find(({ status }) => status === 201).body.worktree;
  expect(git(cwd, 'branch', '--format=%(refname:short)').split('\n').sort()).toEqual(['main', branch]);
  expect(git(cwd, 'worktree', 'list').split('\n')).toHaveLength(2);
});

test('a link in the repository does not lead an agent out of its worktree', async ({ gateway }) => {
  const [repository, cwd] = [makeRepository(gateway.cwd), join(gateway.cwd, 'sub')];
  symlinkSync(gateway.dataDir, cwd);
  git(repository, 'add', '.');
  git(repository, 'commit', '-m', 'Link to the data folder');
  rmSync(cwd);
  mkdirSync(cwd);

  const { body } = await gateway.call('POST', '/v1/agents', { command: ['cat'], cwd, worktree: true });
  expect(realpathSync(gateway.core.agents.get(body.id).view().cwd)).toBe(body.worktree.path);
});

test('the command line starts an agent in a worktree, on a branch that it names or one that is made up', async ({
  gateway,
}) => {
  makeRepository(gateway.cwd);
  const start = (...flags: string[]) => cliOf(gateway)('start', '--json', ...flags, '--', 'cat').json();

  expect((await start('--branch', 'fix')).worktree.branch).toBe('fix');
  const { worktree } = await start('--worktree');
  expect([worktree.branch, existsSync(join(worktree.path, 'src/retry.ts'))]).toEqual(['interlock/shell', true]);
});
