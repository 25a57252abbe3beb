/**
 * The shell examples that the docs of commit 73573bd gave, which users have copied into their scripts. The fixtures are
 * those examples word for word: if one fails, mend Interlock and not the fixture.
 */
import { execFile } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { quoteForSh } from '../src/shared/shell-words.ts';
import { CLI, CLI_ENV } from './support/cli.ts';
import { APP_ROOT } from './support/gateway.ts';
import { makeRepository } from './support/repository.ts';
import { scratchHome, serve } from './support/server.ts';

const REPLY = 'The client retries a failed request';

/** A script that runs an example, with the command line's source in the place of an installed `interlock`. */
function scriptOf(example: string) {
  const interlock = [process.execPath, '--no-warnings', CLI].map(quoteForSh).join(' ');
  const file = quoteForSh(join(import.meta.dirname, `fixtures/examples/${example}.sh`));
  return `interlock() { ELECTRON_RUN_AS_NODE=1 ${interlock} "$@"; }; . ${file}`;
}

/** A user with Interlock running, and a shell in a repository. An example stops at the first command that fails. */
async function startUser() {
  const home = scratchHome();
  const dataDir = join(home, 'data');
  mkdirSync(dataDir);
  mkdirSync(join(home, '.local/share'), { recursive: true });
  symlinkSync(dataDir, join(home, '.local/share/interlock'));
  const practice = { command: [process.execPath, join(APP_ROOT, 'src/practice/index.ts')] };
  writeFileSync(join(dataDir, 'settings.jsonc'), JSON.stringify({ agents: { practice } }));
  const shell = {
    cwd: makeRepository(join(home, 'project')),
    env: { ...CLI_ENV, HOME: home, INTERLOCK_DATA_DIR: dataDir },
  };
  const run = async (example: string) => (await promisify(execFile)('bash', ['-ec', scriptOf(example)], shell)).stdout;
  return { ...(await serve(home)), run };
}

async function commandLineExamples() {
  const { run, get } = await startUser();

  expect(await run('cli-first-prompt')).toMatch(new RegExp(`${REPLY}.*\ndemo +practice `, 's'));
  expect(await run('cli-commands')).toMatch(new RegExp(`npm test.*: deny.*${REPLY}.*demo +turn_ended`, 's'));
  expect((await get('/v1/agents/demo/reminders')).reminders).toMatchObject([{ interval_seconds: 3600 }]);
  expect((await get('/v1/mail?agent=demo')).messages).toMatchObject([{ subject: 'Schema' }]);
  expect((await get('/v1/tasks')).tasks).toMatchObject([{ objective: 'Look at the retry logic' }]);
}

async function gatewayAndTaskExamples() {
  const { run, call, get } = await startUser();
  const [gateway, created] = await Promise.all([run('gateway'), run('task-create')]);

  expect(gateway).toContain('"sent":true');
  expect(created).toContain(REPLY);

  // The agent waits for a line, so that it reports only once its task knows it.
  const agent = {
    profile: 'practice',
    name: 'worker',
    command: ['bash', '-c', `read; ${scriptOf('task-report')}; cat`],
  };
  const { id } = (await call('POST', '/v1/tasks', { objective: 'Report', agent })).body;
  await expect.poll(async () => (await get(`/v1/tasks/${id}`)).agent, { timeout: 30_000 }).toBe('worker');
  await call('POST', '/v1/agents/worker/input', { data: '\r' });
  await call('POST', `/v1/tasks/${id}/wait`);

  expect((await get('/v1/tasks')).tasks).toMatchObject([
    { state: 'completed', worktree: { removed: false } },
    { state: 'completed', summary: 'what you did' },
  ]);
}

test('the released shell examples still run', async () => {
  // Each has an Interlock of its own, since one example asks every running agent. Both must end before the clean-up.
  const results = await Promise.allSettled([commandLineExamples(), gatewayAndTaskExamples()]);

  for (const result of results) if (result.status === 'rejected') throw result.reason;
}, 180_000);
