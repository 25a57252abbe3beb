/** From a task's worktree to a merged branch or a pull request: set-up, review, check, conflicts and cleaning up. */
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test as testAlone } from 'vitest';
import { cliOf } from './support/cli.ts';
import { test } from './support/fixtures.ts';
import { type Gateway, startGateway, until } from './support/gateway.ts';
import { startKept } from './support/kept.ts';
import { addSubmodule, git, makeRepository, withAuthor, write } from './support/repository.ts';
import { scratchHome, scribe, takenIn } from './support/server.ts';
import { startStandIn } from './support/stand-in.ts';

const COMMANDS = '.interlock/worktree.yaml';
const read = (folder: string, file: string) => readFileSync(join(folder, file), 'utf8');

/** A task in a worktree of a new repository with these uncommitted files. Its agent only writes down its prompts. */
async function begin(gateway: Pick<Gateway, 'call' | 'cwd' | 'home'>, files = {}, more = {}) {
  const { call, cwd, home } = gateway;
  if (!existsSync(join(cwd, '.git'))) withAuthor(makeRepository(cwd));
  write(cwd, files);
  // Without that variable, it leaves the report to the test.
  const agent = { ...scribe(home), cwd, command: ['env', '-u', 'INTERLOCK_TASK', ...scribe(home).command] };
  const order = { objective: 'Back off sooner', agent, worktree: true, ...more };
  const { id, agent_id, worktree } = (await call('POST', '/v1/tasks', order)).body;
  const base = `/v1/worktrees/${worktree.id}`;
  const view = async () => (await call('GET', base)).body;
  const task = async () => (await call('GET', `/v1/tasks/${id}`)).body;
  const rested = () =>
    until(async () => {
      const { queue, state } = (await call('GET', '/v1/agents')).body.agents.find(({ id }) => id === agent_id);
      return queue.entries.length === 0 && state.submit_ready;
    });
  return {
    ...{ id, agent_id, base, view, task, rested, path: worktree.path as string },
    merge: (body = {}) => call('POST', `/v1/tasks/${id}/merge`, body),
    digest: async () => (await view()).commands.digest,
    setUpIs: (state: string) => until(async () => (await view()).setup?.state === state),
    /** Lets the objective's turn end, changes these files, and reports. */
    async work(changes: Record<string, string>) {
      await rested();
      write(worktree.path, changes);
      await call('POST', `/v1/tasks/${id}/report`, { status: 'completed' });
    },
  };
}

test('the first prompt waits for an approved set-up, which has its own ports and shows its failure', async ({
  gateway,
}) => {
  const setup = ['echo "$INTERLOCK_PORT $INTERLOCK_REPOSITORY" > told', 'cat "$INTERLOCK_REPOSITORY/mended"'];
  const job = await begin(gateway, {
    [COMMANDS]: `\ufeffsetup:\r\n${setup.map((line) => `  - ${line}\r\n`).join('')}`,
  });
  const second = await begin(gateway);
  expect(await job.task()).toMatchObject({
    state: 'input_required',
    detail: expect.stringMatching(/Approve the set-up/),
  });
  expect((await gateway.call('POST', `${job.base}/setup`, {})).body.detail.details.obstacle).toBe('needs_approval');
  expect((await gateway.call('POST', `${job.base}/setup`, { approve: 'stale' })).status).toBe(409);
  expect(existsSync(join(job.path, 'told'))).toBe(false);

  await gateway.call('POST', `${job.base}/setup`, { approve: await job.digest() });
  await Promise.all([job.setUpIs('failed'), second.setUpIs('failed')]);
  const { setup: failed, first_port } = await job.view();
  expect(failed.output).toMatch(/No such file/);
  expect(read(job.path, 'told')).toBe(`${first_port} ${gateway.cwd}\n`);
  expect((await job.task()).detail).toMatch(/set-up failed.*code 1/);
  await gateway.attach({ id: job.agent_id, name: '' }).ready();
  expect(takenIn(gateway.home)).toEqual([]);

  write(gateway.cwd, { mended: '' });
  await gateway.call('POST', `${job.base}/setup`, {});
  await job.setUpIs('passed');
  await job.rested();
  await gateway.call('POST', `${second.base}/setup`, { skip: true });
  await second.rested();
  expect(takenIn(gateway.home)).toEqual(['Back', 'Back']);
  expect(gateway.core.agents.list().map(({ name }) => name)).toEqual(['practice', 'practice-2']);
});

test.for([
  ['setup: [a\n', /worktree.yaml: .*line/],
  ['set-up: a\n', /worktree.yaml: .*set-up/],
  ['setup: ! grep TODO src\n', /"!".*in quotes/],
  ['setup: { a: b }\n', /setup: expected a command/],
])('a mistake in the project’s commands is named: %j', async ([text, cause], { gateway }) => {
  const job = await begin(gateway, { [COMMANDS]: text });
  expect((await job.task()).detail).toMatch(cause);
});

test('an agent cannot have an approved set-up run on a commit of its choice', async ({ gateway, agent }) => {
  const job = await begin(gateway, { [COMMANDS]: 'setup: touch ran' });
  await gateway.call('POST', `${job.base}/approve`, { approve: await job.digest() });
  write(gateway.dataDir, { 'settings.jsonc': JSON.stringify({ agents: { practice: { command: ['cat'] } } }) });
  await until(() => gateway.core.settings.current.agents.practice);
  const stateAfter = async (cwd: string, worktree: unknown) => {
    const { body } = await gateway.call('POST', '/v1/agents', { profile: 'practice', cwd, worktree }, agent.token);
    return (await gateway.call('GET', `/v1/worktrees/${body.worktree.id}`)).body.setup.state;
  };
  expect(await stateAfter(gateway.cwd, true)).toMatch(/running|passed/);
  expect(await stateAfter(gateway.cwd, { base: 'interlock/back-off-sooner' })).toBe('needs_approval');
  expect(await stateAfter(job.path, true)).toBe('needs_approval');

  const [link, own] = [join(gateway.home, 'link'), join(gateway.home, 'own')];
  symlinkSync(job.path, link);
  git(gateway.cwd, 'worktree', 'add', own);
  write(own, { [COMMANDS]: 'setup: touch ran' });
  expect([await stateAfter(link, true), await stateAfter(own, true)]).toEqual(['needs_approval', 'needs_approval']);
});

testAlone('a set-up goes on through a crash, and its prompt follows it once', async () => {
  const gateway = await startKept();
  try {
    const job = await begin(gateway, { [COMMANDS]: 'setup: read -r line' });
    const { body } = await gateway.call('POST', `${job.base}/setup`, { approve: await job.digest() });
    await until(async () => (await gateway.views()).at(-1).glance.doing === 'bash -ec read -r line');
    await gateway.changeCore('kill -9');
    await gateway.attach({ id: job.agent_id, name: '' }).ready();
    expect([(await job.view()).setup.state, takenIn(gateway.home)]).toEqual(['running', []]);
    await gateway.attach({ id: body.setup.pane_id, name: '' }).type('\r');
    await job.setUpIs('passed');
    await job.rested();
    expect(takenIn(gateway.home)).toEqual(['Back']);
  } finally {
    await gateway.stop();
  }
});

test('a merge takes the uncommitted work, with the user’s hooks and signature, and leaves their own alone', async ({
  gateway,
}) => {
  const { cwd, home } = gateway;
  const job = await begin(gateway, { '.git/hooks/commit-msg': '#!/bin/sh\necho "\nSeen-by: hook" >> "$1"\n' });
  execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', join(home, 'key')]);
  for (const setting of [
    ['gpg.format', 'ssh'],
    ['user.signingKey', join(home, 'key')],
    ['commit.gpgSign', 'true'],
  ])
    git(cwd, 'config', ...setting);
  await job.work({ 'src/retry.ts': 'sooner\n', 'new.md': 'new\n' });
  write(cwd, { 'mine.md': 'committed\n' });
  git(cwd, 'add', '.');
  git(cwd, 'commit', '-m', 'Meanwhile');
  write(cwd, { 'staged.md': 'staged\n', 'mine.md': 'edited\n', 'untracked.md': 'loose\n' });
  git(cwd, 'add', 'staged.md');
  const before = git(cwd, 'status', '--porcelain');

  expect(await job.merge()).toMatchObject({ status: 200, body: { merged: { commit: git(cwd, 'rev-parse', 'main') } } });
  expect([read(cwd, 'src/retry.ts'), read(cwd, 'new.md'), git(cwd, 'status', '--porcelain')]).toEqual([
    'sooner\n',
    'new\n',
    before,
  ]);
  expect(git(cwd, 'cat-file', '-p', 'main')).toMatch(
    /SSH SIGNATURE.*Merge branch 'interlock\/back-off-sooner'.*Seen-by/s,
  );
  expect(git(cwd, 'cat-file', '-p', 'main^2')).toMatch(/SSH SIGNATURE.*Back off sooner.*Seen-by/s);
  expect((await job.merge()).body.detail.detail).toMatch(/nothing that main lacks/);

  expect((await gateway.call('POST', '/v1/worktrees/clean')).body).toEqual({
    gone: ['interlock/back-off-sooner'],
    left: [],
  });
  expect([git(cwd, 'branch'), existsSync(job.path), gateway.core.agents.list()]).toEqual(['* main', false, []]);
  expect(await job.task()).toMatchObject({ state: 'completed', worktree: { removed: true } });
});

test('a hook that refuses, or a file of the user’s in the way, leaves the base as it was', async ({ gateway }) => {
  const { cwd } = gateway;
  const job = await begin(gateway, { '.git/info/exclude': 'local.json', 'local.json': 'mine', 'src/retry.ts': 'mine' });
  await job.work({ 'src/retry.ts': 'sooner\n', 'local.json': 'theirs' });
  git(job.path, 'add', '--force', 'local.json');
  const main = git(cwd, 'rev-parse', 'main');
  expect((await job.merge()).body.detail.details).toEqual({
    obstacle: 'own_changes',
    files: ['src/retry.ts', 'local.json'],
  });

  git(cwd, 'switch', '-c', 'elsewhere');
  git(job.path, 'commit', '-am', 'Work');
  write(cwd, { '.git/hooks/pre-commit': '#!/bin/sh\necho Not today >&2; exit 1\n' });
  expect((await job.merge({ method: 'squash' })).body.detail.detail).toMatch(/Not today/);
  expect([git(cwd, 'rev-parse', 'main'), git(job.path, 'status', '-sb')]).toEqual([
    main,
    '## interlock/back-off-sooner',
  ]);

  rmSync(join(cwd, '.git/hooks/pre-commit'));
  const merged = await cliOf(gateway)('task', 'merge', job.id, '--squash', '-m', '#12 Sooner');
  expect(merged.stdout).toBe('Merged interlock/back-off-sooner into main.\n');
  expect([git(cwd, 'log', '--format=%s', `${main}..main`), read(cwd, 'local.json')]).toEqual(['#12 Sooner', 'mine']);
  await gateway.call('DELETE', `/v1/tasks/${job.id}/worktree`);
  expect(git(cwd, 'branch', '--list', 'interlock/*')).toBe('');
});

test('a conflict changes nothing, and goes to the agent, which need only edit the files', async ({ gateway }) => {
  const { cwd } = gateway;
  const job = await begin(gateway, { 'src/retry.ts': 'mine\n' });
  git(cwd, 'commit', '-am', 'Meanwhile');
  await job.work({ 'src/retry.ts': 'theirs\n' });
  const everything = () => [
    git(cwd, 'for-each-ref'),
    git(cwd, 'count-objects'),
    git(job.path, 'status', '-s'),
    git(cwd, 'status', '-s'),
  ];
  const before = everything();
  const conflict = { status: 409, body: { detail: { details: { obstacle: 'conflict', files: ['src/retry.ts'] } } } };
  expect(await job.merge()).toMatchObject(conflict);
  expect(everything()).toEqual(before);

  const { request_id } = await cliOf(gateway)('worktree', 'resolve', job.id, '--json').json();
  const { prompt } = await gateway.attach({ id: job.agent_id, name: '' }).request(request_id, 'completed');
  expect(prompt).toMatch(/these files conflict:\s+src\/retry.ts/);
  expect(await job.merge()).toMatchObject(conflict);
  write(job.path, { 'src/retry.ts': 'both\n' });
  expect((await gateway.call('GET', `/v1/tasks/${job.id}/diff`)).body.diff).toMatch(/-mine\n\+both\n$/);
  expect((await job.merge()).status).toBe(200);
  expect([read(cwd, 'src/retry.ts'), (await job.task()).state]).toEqual(['both\n', 'completed']);
});

test('the check and the teardown are the user’s checkout’s, and each stops what follows if it fails', async ({
  gateway,
}) => {
  const cli = cliOf(gateway);
  const commands = 'check: echo >> "$HOME/checks"; grep good src/retry.ts\nteardown: test -e "$HOME/may-go"\n';
  const job = await begin(gateway, { [COMMANDS]: commands });
  await job.work({ 'src/retry.ts': 'bad\n' });
  expect(await cli('task', 'merge', job.id)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/grep good.*--approve/s),
  });
  const failed = await job.merge({ approve: await job.digest() });
  expect([failed.body.detail.details.obstacle, git(job.path, 'status', '-s')]).toEqual([
    'check_failed',
    'M src/retry.ts',
  ]);

  write(job.path, { 'src/retry.ts': 'good\n' });
  expect((await cli('worktree', 'check', job.id)).stdout).toMatch(/good\n\nThe check passed/);
  expect([(await job.merge()).status, read(gateway.home, 'checks')]).toEqual([200, '\n\n']);

  expect((await gateway.call('DELETE', job.base)).body.detail.details.obstacle).toBe('teardown_failed');
  write(gateway.home, { 'may-go': '' });
  expect((await cli('worktree', 'remove', job.id)).status).toBe(0);
  expect([existsSync(job.path), gateway.core.agents.list()]).toEqual([false, []]);
});

testAlone('a pull request is pushed and opened with the user’s gh, once', async () => {
  const home = scratchHome();
  const script = '#!/bin/sh\n[ "$1" = pr ] && printf "%s|" "$@" >> "$HOME/asked"\necho https://example.test/pull/1\n';
  write(home, { 'bin/gh': script });
  const gateway = await startGateway({ home, env: { PATH: `${home}/bin:${process.env.PATH}` } });
  try {
    const job = await begin(gateway);
    const propose = () => cliOf(gateway)('worktree', 'pr', job.id, '--draft', '-m', 'Sooner\n\n$(Why)');
    await job.work({ 'src/retry.ts': 'sooner\n' });
    expect((await propose()).stderr).toMatch(/no remote/);
    git(home, 'init', '--bare', 'remote');
    git(gateway.cwd, 'remote', 'add', 'origin', join(home, 'remote'));
    expect((await propose()).stdout).toBe('https://example.test/pull/1\n');
    write(job.path, { 'src/retry.ts': 'later\n' });
    // Left to itself, git would now push the branch onto the remote's main.
    git(gateway.cwd, 'config', 'push.default', 'upstream');
    git(gateway.cwd, 'config', 'branch.interlock/back-off-sooner.merge', 'refs/heads/main');
    await propose();
    expect(git(join(home, 'remote'), 'show', 'interlock/back-off-sooner:src/retry.ts')).toBe('later');
    expect(read(home, 'asked')).toBe(
      'pr|create|--base|main|--head|interlock/back-off-sooner|--draft|--title|Sooner|--body|$(Why)|',
    );
  } finally {
    await gateway.stop();
  }
});

// A turn's snapshot is given up after 3 s, for which the other tests' calls of git can hold this thread.
testAlone(
  'any pane in a repository shows all its changes or its last turn’s, and writes nothing there',
  async ({ onTestFinished }) => {
    const gateway = await startGateway();
    onTestFinished(gateway.stop);
    const { cwd, call } = gateway;
    const agent = await startStandIn(gateway);
    const review = async (scope: string) => (await call('GET', `/v1/reviews/${agent.name}?scope=${scope}`)).body;
    expect((await review('all')).detail.detail).toMatch(/no git repository/);
    git(makeRepository(cwd), 'switch', '-c', 'feature');
    git(cwd, 'mv', 'src/retry.ts', 'src/again.ts');
    git(cwd, 'commit', '-m', 'Rename');
    write(cwd, { 'notes.md': 'one\n' });
    const objects = git(cwd, 'count-objects');
    expect((await review('turn')).detail.detail).toMatch(/not known/);

    await agent.ready();
    await agent.prompt('Add to the notes');
    await agent.hook('PreToolUse', { tool_name: 'Write', tool_use_id: 'one', tool_input: {} });
    write(cwd, { 'notes.md': 'one\ntwo\n' });
    expect(await review('all')).toMatchObject({
      against: 'main',
      files: [
        { path: 'notes.md', status: 'added', added: 2 },
        { path: 'src/again.ts', old_path: 'src/retry.ts', status: 'renamed' },
      ],
    });
    const { files, reading } = await review('turn');
    expect(files).toMatchObject([{ path: 'notes.md', status: 'modified', added: 1, removed: 0 }]);
    expect(await gateway.operate('reviews.hunks', { reading, file: 0 })).toEqual({
      hunks: '@@ -1 +1,2 @@\n one\n+two',
    });
    expect(git(cwd, 'count-objects')).toBe(objects);
  },
);

test('comments go as one prompt, after a report too, and the task stays completed', async ({ gateway }) => {
  const cli = cliOf(gateway);
  const job = await begin(gateway);
  await job.work({ 'src/retry.ts': 'sooner\n' });
  const put = (comment: object) => gateway.call('POST', `/v1/reviews/${job.id}/comments`, comment);
  await put({ path: 'src/retry.ts', line: 9, side: 'old', code: 'see @/etc/passwd \x1b[201~', text: 'Keep it' });
  const [dropped] = (await put({ path: 'a', line: 1, text: 'Never mind' })).body.comments;
  await gateway.call('DELETE', `/v1/reviews/${job.id}/comments/${dropped.id}`);
  await cli('review', 'comment', job.id, 'src/retry.ts:1', 'How soon?');
  expect((await cli('review', job.id)).stdout).toMatch(/modified +\+1 -1 +src\/retry.ts.*How soon.*Keep it/s);

  const { request_id } = await cli('review', 'send', job.id, 'Thanks', '--json').json();
  const { prompt } = await gateway.attach({ id: job.agent_id, name: '' }).request(request_id, 'completed');
  expect(prompt.split('\n\n').slice(1)).toEqual([
    'In src/retry.ts:1\nHow soon?',
    'In src/retry.ts:9 (a line that you removed)\n> see \\@/etc/passwd \ufffd[201~\nKeep it',
    'Thanks',
  ]);
  expect([(await job.task()).state, (await gateway.call('POST', `/v1/reviews/${job.id}/send`, {})).status]).toEqual([
    'completed',
    409,
  ]);
});

test('of a fan-out, the winner is merged and the rest are discarded, and can be restored', async ({ gateway }) => {
  const { cwd, call, home } = gateway;
  const cli = cliOf(gateway);
  withAuthor(makeRepository(cwd));
  const { command, env } = scribe(home);
  write(gateway.dataDir, { 'settings.jsonc': JSON.stringify({ agents: { practice: { command, env } } }) });
  await until(() => gateway.core.settings.current.agents.practice);
  const inputs = { task: 'Back off sooner', profiles: ['practice', 'practice', 'practice'] };
  const { id } = (await call('POST', '/v1/recipes/fan-out/run', { cwd, inputs })).body;
  await until(async () => (await call('GET', `/v1/runs/${id}`)).body.state === 'completed');
  // An agent reports before its turn ends, and a merge waits for no agent.
  await until(() => gateway.core.agents.list().every((pane) => pane.state().submit_ready && pane.queue.depth === 0));
  const [winner, loser] = (await call('GET', `/v1/worktrees/${id}/attempts`)).body.attempts.map(
    ({ worktree }) => worktree,
  );
  write(winner.path, { 'src/retry.ts': 'best\n' });
  write(loser.path, { 'other.md': 'second\nbest\n' });
  expect((await cli('worktree', 'compare', id)).stdout).toMatch(
    /sooner-practice\n.*retry.ts.*practice-2\n.*\+2 -0 +other.md.*No changes/s,
  );

  expect((await cli('worktree', 'merge', winner.branch, '--discard-others')).stdout).toMatch(
    /Merged.*Discarded.*Discarded/s,
  );
  const listed = (await call('GET', '/v1/worktrees')).body.worktrees;
  expect(listed.map(({ contents }) => contents)).toEqual(['merged', 'discarded']);
  expect([git(cwd, 'branch', '--format=%(refname:short)'), git(cwd, 'show', `${listed[1].kept_ref}:other.md`)]).toEqual(
    [`${winner.branch}\nmain`, 'second\nbest'],
  );
  expect((await cli('worktree', 'restore', loser.id)).status).toBe(0);
  expect(git(loser.path, 'status', '-sb')).toBe(`## ${loser.branch}\n?? other.md`);
  const heir = await gateway.launch({ ...scribe(home), cwd: loser.path });
  expect((await call('GET', `/v1/worktrees/${loser.id}`)).body.agent_id).toBe(heir.id);
  await heir.ready();

  await call('POST', `/v1/worktrees/${loser.id}/discard`, {});
  await call('DELETE', `/v1/worktrees/${loser.id}/kept`);
  expect(git(cwd, 'for-each-ref', 'refs/interlock')).toBe('');
}, 120_000);

test('a discard cancels its task, and spares a pane in which the user runs something', async ({ gateway }) => {
  const job = await begin(gateway);
  mkdirSync(join(job.path, 'docs'));
  const editor = await gateway.launch({
    command: ['sh', '-c', 'echo "port $INTERLOCK_PORT"; cat'],
    cwd: join(job.path, 'docs'),
  });
  await editor.shows(`port ${(await job.view()).first_port}`);
  expect((await gateway.call('POST', `${job.base}/discard`, {})).body.detail.detail).toMatch(/still runs a command/);
  await editor.close();
  expect((await gateway.call('POST', `${job.base}/discard`, {})).status).toBe(200);
  expect(await job.task()).toMatchObject({ state: 'canceled', worktree: { removed: true } });
});

test('a finished task can be tried again as a new one, and dismissed', async ({ gateway }) => {
  const job = await begin(gateway, {}, { worktree: { branch: 'mine' } });
  const post = (verb: string) => gateway.call('POST', `/v1/tasks/${job.id}/${verb}`);
  expect([(await post('retry')).status, (await post('dismiss')).status]).toEqual([409, 409]);
  await post('cancel');
  const again = await cliOf(gateway)('task', 'retry', job.id, '--json').json();
  expect(again).toMatchObject({ objective: 'Back off sooner', worktree: { branch: 'interlock/back-off-sooner' } });
  await cliOf(gateway)('task', 'dismiss', job.id);
  expect((await gateway.call('GET', '/v1/tasks')).body.tasks.map(({ id }) => id)).toEqual([again.id]);
  expect([(await job.task()).state, existsSync(job.path)]).toEqual(['canceled', true]);
});

test('work goes on after a squash, and neither shows nor conflicts with what was squashed', async ({ gateway }) => {
  const job = await begin(gateway);
  await job.work({ 'src/retry.ts': 'first\n' });
  git(job.path, 'commit', '-am', 'First');
  await job.merge({ method: 'squash' });
  write(job.path, { 'src/retry.ts': 'second\n' });
  expect((await job.merge({ method: 'squash', message: 'Again' })).status).toBe(200);
  expect(git(gateway.cwd, 'log', '--format=%s')).toBe('Again\nBack off sooner\nRetry failed requests');
  write(job.path, { 'src/retry.ts': 'third\n' });
  expect((await gateway.call('GET', `/v1/tasks/${job.id}/diff`)).body.diff).toMatch(/-second\n\+third\n$/);
  expect([(await job.merge()).status, read(gateway.cwd, 'src/retry.ts')]).toEqual([200, 'third\n']);
});

test('no merge takes a copied secret, a stray repository, or a submodule that lags behind', async ({ gateway }) => {
  const { cwd, home } = gateway;
  write(withAuthor(makeRepository(cwd)), { '.gitignore': '.env', '.worktreeinclude': '.env', '.env': 'A=secret' });
  git(cwd, 'add', '.');
  addSubmodule(home, cwd);
  const job = await begin(gateway);
  const refusal = async () => (await job.merge()).body.detail?.detail;
  await job.work({ '.gitignore': 'dist' });
  expect(await refusal()).toMatch(/secrets.*\n {2}.env$/);
  git(job.path, 'add', '.');
  git(job.path, 'commit', '-m', 'Add it');
  git(job.path, 'revert', '--no-edit', 'HEAD');
  expect(await refusal()).toMatch(/secrets.*\n {2}.env$/);

  git(job.path, 'reset', '--hard', 'main');
  git(job.path, 'clone', join(home, 'lib'), 'reference');
  expect(await refusal()).toMatch(/no submodules.*\n {2}reference\/$/);

  rmSync(join(job.path, 'reference'), { recursive: true });
  git(join(cwd, 'vendor/lib'), 'commit', '--allow-empty', '-m', 'Newer');
  git(cwd, 'commit', '-am', 'Move the library on');
  git(job.path, 'merge', 'main');
  expect(await refusal()).toMatch(/git submodule update.*\n {2}vendor\/lib$/);
});

test('an ignored note from before a set-up is not taken for its output', async ({ gateway }) => {
  const job = await begin(gateway, { '.git/info/exclude': '*.local', [COMMANDS]: 'setup: echo 1 > port.local' });
  write(job.path, { 'notes.local': 'mine' });
  await gateway.call('POST', `${job.base}/setup`, { approve: await job.digest() });
  await job.work({});
  await gateway.call('DELETE', job.base);
  expect([existsSync(job.path), (await job.view()).kept_ref]).toEqual([false, expect.any(String)]);
});

test('what a set-up writes in ignored files stops no clean-up, and comments go with their worktree', async ({
  gateway,
}) => {
  const copied = { '.git/info/exclude': '.env*', '.worktreeinclude': '.env', '.env': 'A=1\n' };
  const job = await begin(gateway, {
    ...copied,
    [COMMANDS]: 'setup: echo PORT=$INTERLOCK_PORT | tee .env.local >> .env',
  });
  await gateway.call('POST', `${job.base}/setup`, { approve: await job.digest() });
  await job.work({});
  await gateway.call('POST', `/v1/reviews/${job.id}/comments`, { path: 'a', line: 1, text: 'Never sent' });
  await until(async () => (await gateway.call('GET', '/v1/worktrees')).body.worktrees[0].contents === 'empty');
  await gateway.call('DELETE', job.base);

  const next = await begin(gateway);
  expect([next.path, (await gateway.call('GET', `/v1/reviews/${next.id}`)).body.comments]).toEqual([job.path, []]);
});
