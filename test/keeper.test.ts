/** What outlasts a core: through a crash, a restart and a take-over, on real processes. */
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { isGone } from '../src/main/terminal/processes.ts';
import { until } from './support/gateway.ts';
import { CHANGES, startKept, witnessed } from './support/kept.ts';
import { program } from './support/program.ts';
import { scratchHome, serve } from './support/server.ts';

describe.each(CHANGES)('after %s', (how) => {
  test('a shell goes on with its screen, its modes, its size and its address', async () => {
    const kept = await startKept();
    const shell = await kept.launch({ command: ['bash', '--norc'], cols: 70, rows: 12 });
    await shell.type("kept=yes; printf '\\e]0;A title\\a\\e[31mred\\e[0m\\n'\recho half a li");
    await shell.shows(/^red\n.*half a li$/m);
    const screen = async () => (await kept.call('GET', `${shell.base}/screen`)).body;
    const [before, [{ pid }]] = [await screen(), await kept.views()];

    const core = await kept.changeCore(how);
    expect(await screen()).toEqual(before);
    expect(before).toMatchObject({ title: 'A title', ansi: expect.stringContaining('\x1b[?2004h') });
    expect(await kept.views()).toMatchObject([{ pid, exit_code: null }]);
    const address = JSON.parse(readFileSync(join(kept.dataDir, 'gateway.json'), 'utf8'));
    expect(address).toEqual({ url: kept.url, token: kept.token, pid: core.pid });
    await shell.type('ne $kept; stty size; interlock --help >/dev/null 2>&1; echo $INTERLOCK_TOKEN\r');
    await shell.shows(/^half a line yes\n12 70\n\w{48}$/m);
    const [token] = /^\w{48}$/m.exec(await shell.screen());
    expect((await kept.call('GET', '/v1/agents', undefined, token)).status).toBe(200);
  });

  test('a turn stays unseen, and one that was seen stays seen', async () => {
    const kept = await startKept();
    const agent = await kept.launch(witnessed(kept.home).spec);
    await agent.request(await agent.enqueue('hello'), 'completed');
    const [{ unseen_turn }] = await kept.views();
    expect(unseen_turn).toMatchObject({ result: 'success' });
    await kept.changeCore(how);
    expect(await kept.views()).toMatchObject([{ unseen_turn }]);
    await kept.call('POST', `${agent.base}/seen`, {});
    await kept.changeCore(how);
    expect(await kept.views()).toMatchObject([{ unseen_turn: null }]);
  });

  test('a card keeps its id, and its turn, its queue and a waiting command go on', async () => {
    const kept = await startKept();
    const witness = witnessed(kept.home);
    const agent = await kept.launch({ name: 'api', ...witness.spec });
    await agent.ready();
    const events = kept.cli('events', '--since', '0', '--kind', 'turn_ended', '--count', '2', '--json');
    const sending = kept.cli('send', 'api', 'run: make', '--wait');
    const decision = await agent.until(async () =>
      (await agent.decisions()).find(({ format }) => format === 'command'),
    );
    const next = await agent.enqueue('hello');
    const { turn } = await agent.state();

    await kept.changeCore(how);
    expect(await agent.decision()).toMatchObject({ id: decision.id, detail: 'make', format: 'command' });
    expect(await agent.state()).toMatchObject({ turn: { id: turn.id }, diagnostics: { fenced: true } });
    expect((await agent.answer(decision, 'allow')).status).toBe(200);
    expect(await sending).toMatchObject({ status: 0, stdout: expect.stringContaining('would have run') });
    await agent.request(next, 'completed');
    expect(witness.heard()).toEqual(['run: make', 'hello']);
    const ends = (await events).stdout.trim().split('\n');
    expect(ends.map((line) => JSON.parse(line).turn_id === turn.id)).toEqual([true, false]);
  });

  test('a parked prompt is still parked, and a draft still a draft', async () => {
    const kept = await startKept();
    const witness = witnessed(kept.home);
    const [racer, typist] = [await kept.launch(witness.spec), await kept.launch(witness.spec)];
    await typist.ready();
    await typist.type('Half a thought');
    await typist.shows('Half a thought');
    const raced = await racer.enqueue('race');
    await racer.request(raced, 'parked');

    await kept.changeCore(how);
    await typist.until(async () => (await typist.state()).stability.stable);
    expect((await typist.prompt('Hello')).body.detail.error_code).toMatch(/draft_present|not_ready/);
    await racer.answer(await racer.decision(), 'deny');
    await racer.request(raced, 'completed');
    expect(witness.heard()).toEqual(['race']);
  });

  test('a headless turn goes on, and its reply and its failure are known', async () => {
    const kept = await startKept();
    const say = (text) =>
      `echo '${JSON.stringify({ type: 'assistant', message: { content: [{ type: 'text', text }] } })}'`;
    const command = program(
      kept.home,
      `${say('Begun.')}; until [ -e go ]; do sleep 0.05; done; ${say('Done.')}; exit $CODE`,
    );
    const agents = [];
    for (const CODE of ['0', '3']) {
      const agent = await kept.launch({ profile: 'claude', headless: true, command, env: { CODE } });
      agents.push({ agent, id: await agent.enqueue('hello') });
      await agent.shows('Begun.');
    }

    await kept.changeCore(how);
    writeFileSync(join(kept.cwd, 'go'), '');
    const [good, bad] = agents;
    expect(await good.agent.request(good.id, 'completed')).toMatchObject({ reply: 'Done.' });
    expect((await good.agent.screen()).match(/Begun\.|Done\./g)).toEqual(['Begun.', 'Done.']);
    await bad.agent.request(bad.id, 'failed');
    await bad.agent.shows('It exited with code 3.');
  });

  test('a task and a run go on', async () => {
    const kept = await startKept();
    const witness = witnessed(kept.home);
    mkdirSync(join(kept.dataDir, 'recipes'), { recursive: true });
    const steps = [
      { id: 'first', to: 'who', prompt: 'run: lint' },
      { id: 'second', to: 'who', prompt: 'Then: {{ steps.first.reply }}' },
    ];
    writeFileSync(
      join(kept.dataDir, 'recipes/two.yaml'),
      JSON.stringify({ inputs: { who: { type: 'agent' } }, steps }),
    );
    const agent = await kept.launch({ name: 'api', ...witness.spec });
    const run = (await kept.call('POST', '/v1/recipes/two/run', { inputs: { who: 'api' } })).body;
    const task = (await kept.call('POST', '/v1/tasks', { objective: 'run: build', agent: witness.spec })).body;
    const decisions = () => kept.call('GET', '/v1/decisions').then(({ body }) => body.decisions);
    await until(async () => (await decisions()).filter(({ needs_user }) => needs_user).length === 2);

    await kept.changeCore(how);
    for (const decision of await decisions()) await agent.answer(decision, 'allow');
    expect((await kept.call('POST', `/v1/runs/${run.id}/wait`, {})).body).toMatchObject({ state: 'completed' });
    await until(async () => (await kept.call('GET', `/v1/tasks/${task.id}`)).body.state === 'completed');
    expect(
      witness
        .heard()
        .map((text) => text.slice(0, 5))
        .sort(),
    ).toEqual(['Then:', 'run: ', 'run: ']);
    expect(witness.heard().at(-1)).toContain('would have run');
  });
});

test('a hook that a crash cuts off is posted again, and its agent waits for the reply', async () => {
  const kept = await startKept();
  const asks = JSON.stringify({
    hook_event_name: 'PermissionRequest',
    tool_name: 'Bash',
    tool_input: { command: 'ls' },
  });
  const plugin = 'until [ "$1" = --plugin-dir ]; do shift; done';
  const hook = `eval "$(sed -n 's/.*"command": "\\(.*--print-reply\\)".*/\\1/p' "$2/hooks/hooks.json")"`;
  const agent = await kept.launch({
    profile: 'claude',
    command: program(kept.home, `${plugin}; echo '${asks}' | ${hook}; cat`),
  });
  const decision = await agent.decision();

  await kept.changeCore('kill -9');
  // Until its hook is back, a request behind an unknown screen may need the user and offer nothing.
  await agent.until(async () => (await agent.decision()).options.length > 0);
  expect(await agent.decision()).toEqual(decision);
  expect(await agent.decisions()).toHaveLength(1);
  await agent.answer(decision, 'allow');
  await agent.shows('"behavior":"allow"');
});

test('an adopted program’s exit is seen, with its code unknown, and leaving a shell closes its pane', async () => {
  const kept = await startKept();
  // What it leaves behind keeps the terminal open.
  const job = await kept.launch({
    name: 'job',
    command: ['sh', '-c', '(trap "" HUP; exec sleep 1000) & read x; exit 3'],
  });
  const shell = await kept.launch({ profile: 'shell' });

  await kept.changeCore('kill -9');
  await job.type('\r');
  await shell.type('exit\r');
  await until(async () => JSON.stringify((await kept.views()).map(({ exit_code }) => exit_code)) === '[-1]');
  await kept.changeCore('kill -9');
  expect((await kept.cli('list')).stdout).toMatch(/job.*exited(?! \()/);
  expect(job.events().filter(({ kind }) => kind === 'agent_exited')).toHaveLength(1);
});

test('`serve` takes over from a background core, and not from one that the user started', async () => {
  const kept = await startKept();
  await kept.launch({ command: ['cat'] });
  const [{ pid }] = await kept.views();
  await expect(serve(kept.home)).rejects.toThrow('Another Interlock is already using');

  const background = await kept.changeCore('kill -9');
  expect(background.kind).toBe('background');
  const second = await serve(kept.home);
  expect(await kept.core()).toMatchObject({ kind: 'serve', pid: second.pid });
  expect(await kept.views()).toMatchObject([{ pid }]);
  await until(() => isGone(background.pid));
});

test('a keeper that is killed is replaced, and the new one has everything', async () => {
  const kept = await startKept();
  const pane = await kept.launch({ command: ['cat'] });
  const { keeper_pid } = await kept.core();
  process.kill(keeper_pid, 'SIGKILL');
  await until(async () => (await kept.core()).keeper_pid !== keeper_pid);

  await kept.changeCore('kill -9');
  await pane.type('still here\r');
  await pane.shows('still here\nstill here');
});

test('closing the terminal that started `serve` leaves the panes running', async () => {
  const kept = await startKept();
  await kept.launch({ command: ['cat'] });
  const [{ pid }] = await kept.views();
  expect(await kept.first.kill('SIGHUP')).toBe(0);
  expect(await kept.core()).toMatchObject({ kind: 'background' });
  expect(await kept.views()).toMatchObject([{ pid }]);
});

test('a data folder whose path is too long for a socket has a keeper too', async () => {
  const home = join(scratchHome(), 'a very long name '.repeat(10));
  mkdirSync(home);
  const kept = await startKept(home);
  await kept.launch({ command: ['cat'] });
  const [{ pid }] = await kept.views();
  await kept.changeCore('kill -9');
  expect(await kept.views()).toMatchObject([{ pid }]);
});

test('an adopted shell that is killed keeps its pane', async () => {
  const kept = await startKept();
  await kept.launch({ profile: 'shell' });
  await kept.changeCore('kill -9');
  process.kill((await kept.views())[0].pid, 'SIGKILL');
  await until(async () => (await kept.views())[0].exit_code === -1);
  await kept.changeCore('restart');
  expect(await kept.views()).toHaveLength(1);
});

test('a core that is started inside its data folder has a keeper', async () => {
  const home = scratchHome();
  mkdirSync(join(home, 'data'));
  const server = await serve(home, ['sh', '-c', 'cd "$HOME/data" && exec "$@"', 'sh']);
  expect((await server.get('/v1/core')).keeper_pid).toBeGreaterThan(0);
});
