import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { APP_ROOT, startGateway } from './support/gateway.ts';

async function start() {
  const gateway = await startGateway();
  onTestFinished(gateway.stop);
  return gateway;
}

test('a profile starts with the command and the environment in the settings, unless the caller gives its own', async () => {
  const { core, launch } = await start();
  const command = ['/bin/sh', '-c', 'echo "$0 $GREETING $WHOM"; cat', '$(as written)'];
  core.settings.set('agents', {
    shell: { command, env: { GREETING: 'hello', WHOM: 'settings' } },
    claude: { command: ['/bin/cat'] },
  });

  expect(await core.agents.starter.profiles()).toContainEqual(
    expect.objectContaining({ id: 'claude', path: '/bin/cat' }),
  );
  await (await launch({ profile: 'shell', env: { WHOM: 'caller' } })).shows('$(as written) hello caller');
  await (await launch({ command: command.with(3, 'mine') })).shows('mine hello settings');
});

test('new timings reach an agent that is already running', async () => {
  const { core, launch } = await start();
  const agent = await launch({
    profile: 'practice',
    command: [process.execPath, join(APP_ROOT, 'src/practice/index.ts')],
  });
  core.settings.set('timings', { stability_ms: 2500, fence_settle_ms: 1500, submit_delay_ms: 800 });
  await agent.ready();
  expect((await agent.state()).stability.stable_for_seconds).toBeGreaterThanOrEqual(2.5);

  const before = performance.now();
  expect((await agent.prompt('hello')).status).toBe(200);
  expect(performance.now() - before).toBeGreaterThanOrEqual(800);
});

test('`mcp: false` starts that agent without the MCP server', async () => {
  const { core, launch } = await start();
  const command = ['/bin/sh', '-c', 'case $* in *mcp_servers*) echo given ;; *) echo spared ;; esac; cat', 'codex'];
  await (await launch({ profile: 'codex', command })).shows('given');
  core.settings.set('agents', { codex: { mcp: false } });
  await (await launch({ profile: 'codex', command })).shows('spared');
});
