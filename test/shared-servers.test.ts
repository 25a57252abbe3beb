/** A server that runs the tools of all an agent's terminals, played by a script, cannot act for one of them. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { test } from './support/fixtures.ts';

const CODEX = 'codex app-server --listen unix:// --managed-daemon';
const TOOL = `curl -q --noproxy '*' -so /dev/null -w 'got %{http_code}\\n' -H "Authorization: Bearer $TOKEN" "$INTERLOCK_URL/v1/agents"`;

/** Runs a script under that command line, in a shell pane of its own. */
async function run(gateway, line, script) {
  const folder = join(gateway.home, crypto.randomUUID());
  mkdirSync(folder);
  writeFileSync(join(folder, line.split(' ')[0]), `#!/bin/sh\n${script}\ntrue\n`, { mode: 0o755 });
  const pane = await gateway.launch({ command: ['bash', '--norc'] });
  await pane.type(`${folder}/${line}\r`);
  return pane;
}

async function statusOfTool(gateway, line, token) {
  const pane = await run(gateway, line, `TOKEN=${token}\n${TOOL}`);
  await pane.shows(/got \d{3}/);
  return Number(/got (\d{3})/.exec(await pane.screen())[1]);
}

test.for([
  [CODEX, 403],
  ['opencode.exe serve --service', 403],
  ['codex app-server', 200],
  ['opencode serve --port 1', 200],
  ['other why does /bin/opencode serve --service hang', 200],
  ['other serve --service', 200],
])('a tool of `%s` gets %i with a pane’s token', async ([line, status], { gateway }) => {
  expect(await statusOfTool(gateway, line, '$INTERLOCK_TOKEN')).toBe(status);
});

test('its tool is the operator only while no pane’s agent could be using it', async ({ gateway }) => {
  await gateway.launch({ profile: 'codex', command: ['sh', '-c', 'cat'] });
  expect(await statusOfTool(gateway, CODEX, gateway.token)).toBe(200);
  const watched = await run(gateway, 'codex', 'stty -icanon; echo up; read -r _');
  await watched.until(() => gateway.core.agents.get(watched.id).view().profile === 'codex');
  expect(await statusOfTool(gateway, CODEX, gateway.token)).toBe(403);
});
