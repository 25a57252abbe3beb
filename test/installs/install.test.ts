/** What an install could leave out or fail to find: the page, the command line, the shell scripts and the recipes. */
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { START_MS, startSession } from '../agents/rig/session.ts';
import { decide, send } from '../agents/rig/user.ts';
import { startGateway } from '../support/gateway.ts';
import { INSTALLED } from '../support/installed.ts';

async function start(options = {}) {
  const gateway = await startGateway(options);
  onTestFinished(gateway.stop);
  return gateway;
}

test('its command line answers', () => {
  expect(execFileSync(INSTALLED, ['--version'], { encoding: 'utf8' })).toBe(`${manifest.version}\n`);
});

test('it opens a window, which fits a pane to itself, and runs the practice agent', async () => {
  const gateway = await start({ window: true });
  const agent = await gateway.launch({ profile: 'practice', cols: 41, rows: 17 });
  await agent.until(async () => (await gateway.call('GET', `${agent.base}/screen`)).body.cols > 41);
  await send(agent, 'Run the tests');
  expect(await agent.decision()).toMatchObject({ kind: 'permission' });
});

test.for(['bash', 'zsh'])('%s in a pane has the command line, with no Node, and sees the recipes', async (shell) => {
  const gateway = await start();
  const pane = await gateway.launch({ command: [shell], env: { ZDOTDIR: '/nonexistent' } });
  await pane.type('PATH=$INTERLOCK_BIN:/usr/bin XDG_CACHE_HOME=/nonexistent interlock recipe list; command -v kimi\r');
  await pane.shows('fan-out');
  await pane.shows(/data\/run\/\S+\/kimi/);
});

// Claude Code runs our command for each hook, Kimi Code needs our preload too, and opencode runs our code as it was bundled.
test.for(['claude', 'kimi', 'opencode'])('%s is hooked, and its command waits for the user', async (name) => {
  const { agent, gateway, stop } = await startSession(name);
  onTestFinished(stop);
  await send(agent, '[shell made]');
  await agent.decision();
  expect((await agent.state()).observation_channels).toMatchObject([{ channel: 'hook', state: 'active' }]);
  expect((await agent.prompt('Go on.', 'always')).body.detail.error_code).toBe('AGENT_BUSY');
  expect(existsSync(join(gateway.cwd, 'made'))).toBe(false);

  await decide(agent, 'touch made', 'allow');
  await agent.ready(START_MS);
  expect(existsSync(join(gateway.cwd, 'made'))).toBe(true);
});
