import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { writeHookCommand } from './hook-command.ts';

async function setUp() {
  const folder = mkdtempSync(join(tmpdir(), "interlock's hook "));
  const server = createServer().listen(0, '127.0.0.1');
  onTestFinished(() => {
    server.close().closeAllConnections();
    rmSync(folder, { recursive: true });
  });
  await once(server, 'listening');
  const command = writeHookCommand({
    url: `http://127.0.0.1:${server.address().port}/v1/hooks/some?run=7`,
    token: 'made-up',
    headFile: join(folder, 'head'),
    bash: 'bash',
    appRoot: join(import.meta.dirname, '../../..'),
  });
  writeFileSync(join(folder, 'rc'), 'echo from a start-up file');
  function post(payload: string, line = command) {
    const env = { ...process.env, LANG: 'C.UTF-8', BASH_ENV: join(folder, 'rc') };
    const child = spawn(line, { shell: true, env });
    child.stdin.end(payload);
    return { child, result: Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]) };
  }
  return { server, command, post };
}

const SILENT_SUCCESS = ['', '', [0, null]];

test.each([
  ['marks that a shell or printf would read', '{"a":"%s %n \\n $(id) `id` \'"}'],
  ['the bytes that bash marks its own text with', '{"a":"\x7f\x01\x7f \\\x7f"}'],
  ['several lines', '{\r\n\t"a": 1\n}'],
  ['megabytes of wide characters', JSON.stringify('語🙂'.repeat(500_000))],
])('a payload with %s arrives whole, and the command waits for the reply', async (_, payload) => {
  const { server, command, post } = await setUp();
  const { child, result } = post(payload);
  const [request, response] = await once(server, 'request');
  expect([request.url, request.headers.authorization]).toEqual(['/v1/hooks/some?run=7', 'Bearer made-up']);
  expect((await text(request)) === payload).toBe(true);
  expect(child.exitCode).toBe(null);
  response.end('{"never":"printed"}');
  expect(await result).toEqual(SILENT_SUCCESS);
  expect(command).not.toContain('made-up');
});

test('a gateway that is gone, or hangs up in the middle, does not disturb the agent', async () => {
  const { server, post } = await setUp();
  server.on('request', (request) => request.destroy());
  expect(await post('x'.repeat(8_000_000)).result).toEqual(SILENT_SUCCESS);
  await once(server.close(), 'close');
  expect(await post('{}').result).toEqual(SILENT_SUCCESS);
});

test.each([
  [200, '{"answer":"100% 語\\n"}'],
  [401, ''],
])('with --print-reply, a reply with status %i prints %j', async (status, printed) => {
  const { server, command, post } = await setUp();
  server.on('request', (_, response) => {
    response.statusCode = status;
    response.end('{"answer":"100% 語\\n"}');
  });
  expect(await post('{}', `${command} --print-reply`).result).toEqual([printed, '', [0, null]]);
});

test('a hook that is cancelled while it waits hangs up, and prints nothing', async () => {
  const { server, command, post } = await setUp();
  const { child, result } = post('{}', `exec ${command} --print-reply`);
  const [request, response] = await once(server, 'request');
  await text(request);
  child.kill();
  await once(response, 'close');
  expect((await result)[0]).toBe('');
});

test.each([
  ['lets its call run on an ordinary reply', (response) => response.end('{}'), SILENT_SUCCESS],
  ['passes a refusal on', (response) => response.end('{"refusal":"On hold."}'), ['', 'On hold.\n', [2, null]]],
  [
    'refuses when the reply is cut short',
    (response) => response.end('{"refu'),
    ['', expect.stringContaining('not run'), [2, null]],
  ],
  ['refuses when no reply comes in time', () => {}, ['', expect.stringContaining('not run'), [2, null]]],
  [
    'refuses when every post is cut off',
    (response) => response.destroy(),
    ['', expect.stringContaining('not run'), [2, null]],
  ],
])('a pre-tool hook %s', async (title, answer, outcome) => {
  const { server, command, post } = await setUp();
  server.on('request', (_, response) => answer(response));
  const seconds = title.includes('in time') ? 1 : 600;
  expect(await post('{}', `${command} --refuse-after ${seconds}`).result).toEqual(outcome);
});
