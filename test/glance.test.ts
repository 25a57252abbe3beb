/** What `GET /v1/agents` and `interlock list` say that each pane is doing. */
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startGateway } from './support/gateway.ts';
import { CHANGES, startKept, witnessed } from './support/kept.ts';

const NOTHING = { subject: null, doing: null, last_message: null, since: null, ports: [], urls: [] };

async function viewOf(gateway, { id }, token?: string) {
  return (await gateway.call('GET', '/v1/agents', undefined, token)).body.agents.find((agent) => agent.id === id);
}

function viewWhen(gateway, agent, holds) {
  return agent.until(async () => {
    const view = await viewOf(gateway, agent);
    return holds(view.glance) && view;
  });
}

/** A command that listens on a free port of the address that it is given, and prints that port. */
function server({ cwd }) {
  const script = `const server = require('net').createServer();
    server.listen(0, process.argv[2], () => console.log(process.argv[3] + '=' + server.address().port));`;
  writeFileSync(join(cwd, 'server.cjs'), script);
  return `ELECTRON_RUN_AS_NODE=1 '${process.execPath}' server.cjs`;
}

async function portOf(shell, name: string) {
  const printed = new RegExp(`${name}=(\\d+)`);
  await shell.shows(printed);
  return Number(printed.exec(await shell.screen())?.[1]);
}

test("a shell shows its command and the ports of its whole tree, and no other program's", async () => {
  const gateway = await startGateway({ env: { SHELL: '/bin/bash' } });
  onTestFinished(gateway.stop);
  const stranger = createServer().listen(0, '127.0.0.1');
  onTestFinished(() => void stranger.close());
  const [shell, other] = [await gateway.launch({ profile: 'shell' }), await gateway.launch({ profile: 'shell' })];

  // One server is an orphan, and the other a grandchild in the background.
  const start = server(gateway);
  await shell.type(`(${start} 127.0.0.1 orphan &); sh -c "${start} 0.0.0.0 nested; true" &\r`);
  const ports = [await portOf(shell, 'orphan'), await portOf(shell, 'nested')].sort((a, b) => a - b);
  const { glance } = await viewWhen(gateway, shell, (now) => now.ports.length === 2);
  expect(glance).toEqual({ ...NOTHING, ports, urls: ports.map((port) => `http://localhost:${port}/`) });
  expect(await viewOf(gateway, other)).toMatchObject({ title: 'shell-2', glance: NOTHING });

  const before = new Date().toISOString();
  await shell.type('kill %1; /bin/sleep 500 | cat\r');
  const busy = await viewWhen(gateway, shell, (now) => now.ports.length === 1 && now.doing === 'sleep 500 | cat');
  expect(busy).toMatchObject({ name: 'shell', title: 'shell (sleep 500 | cat)' });
  expect(busy.glance.since >= before).toBe(true);

  await shell.type('\x03');
  expect(await viewWhen(gateway, shell, ({ doing }) => doing === null)).toMatchObject({
    title: 'shell',
    glance: { since: null },
  });
});

test("a pane is not told a shell's command, whose variables are filled in", async () => {
  const gateway = await startGateway({ env: { SHELL: '/bin/bash', SECRET: '271828' } });
  onTestFinished(gateway.stop);
  const shell = await gateway.launch({ profile: 'shell' });
  await shell.type('echo "token=$INTERLOCK_TOKEN."; sleep $SECRET\r');
  await viewWhen(gateway, shell, ({ doing }) => doing === 'sleep 271828');
  const token = /token=(\w+)\./.exec(await shell.screen())?.[1];
  const view = await viewOf(gateway, shell, token);
  expect(view).toMatchObject({ title: 'shell', glance: { doing: null } });
  expect(JSON.stringify(view)).not.toContain('271828');
});

test("a notification, which the desktop keeps, does not name a shell's command", async () => {
  const gateway = await startGateway({ env: { SHELL: '/bin/bash', SECRET: '271828' } });
  onTestFinished(gateway.stop);
  const shell = await gateway.launch({ profile: 'shell' });
  await shell.type(`R='\\033]9;Built\\007' sh -c 'read x; printf $R; read x' $SECRET\r`);
  await viewWhen(gateway, shell, ({ doing }) => doing?.endsWith('271828'));
  await shell.type('\r');
  const notice = await shell.until(() => [...gateway.core.attention.board.notices.values()][0]);
  expect(notice).toMatchObject({ title: 'shell', body: 'Built' });
});

test('every fact outlasts a change of core, and `interlock list` has them', async () => {
  const kept = await startKept();
  onTestFinished(kept.stop);
  const agent = await kept.launch(witnessed(kept.home).spec);
  expect((await viewOf(kept, agent)).glance).toEqual(NOTHING);
  await agent.request(await agent.enqueue('Explain the\nlogin redirect'), 'completed');
  const shell = await kept.launch({ name: 'web', command: ['sh', '-c', `${server(kept)} 127.0.0.1 web; true`] });
  const port = await portOf(shell, 'web');
  await viewWhen(kept, shell, ({ ports }) => ports.length > 0);

  const facts = async () => (await kept.views()).map(({ title, glance }) => ({ title, glance }));
  const before = await facts();
  const { reply } = (await kept.call('GET', `${agent.base}/reply`)).body;
  const since = expect.stringMatching(/^\d{4}-.*Z$/);
  expect(before).toMatchObject([
    {
      title: 'practice (Explain the login redirect)',
      glance: {
        subject: 'Explain the login redirect',
        last_message: expect.stringContaining(reply.slice(0, 10)),
        since,
      },
    },
    { title: 'web', glance: { doing: expect.stringMatching(/^sh -c .* web; true$/), ports: [port], since } },
  ]);
  for (const change of CHANGES) {
    await kept.changeCore(change);
    expect(await facts()).toEqual(before);
  }

  const { stdout } = await kept.cli('list');
  expect(stdout.split('\n')).toEqual([
    expect.stringMatching(/^NAME .* FOLDER +FOR +PORTS +SUBJECT +NOW$/),
    expect.stringMatching(/^practice .* <?\dm +- +Explain the login redirect +".+"$/),
    expect.stringMatching(new RegExp(`^web .* <?\\dm +${port} +- +sh -c `)),
    '',
  ]);

  await kept.call('PATCH', agent.base, { name: 'login' });
  expect((await viewOf(kept, agent)).title).toBe('login');
});
