/** Programs at their worst. Each test ends by showing that the pane next door still takes a prompt. */
import { createCipheriv } from 'node:crypto';
import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test, vi } from 'vitest';
import { Collection } from '../src/main/store/collection.ts';
import { type Gateway, startGateway } from './support/gateway.ts';
import { heldBytes, MIB } from './support/memory.ts';
import { program } from './support/program.ts';
import { pasted, type StandIn, startStandIn } from './support/stand-in.ts';

const SEED = Buffer.alloc(16, 1);
const PATIENCE_MS = 120_000;
vi.setConfig({ testTimeout: PATIENCE_MS });

let gateway: Gateway;
let neighbour: StandIn;

beforeAll(async () => {
  gateway = await startGateway();
  neighbour = await startStandIn(gateway);
});
afterEach(async () => {
  vi.restoreAllMocks();
  await neighbour.ready();
  expect((await neighbour.prompt('Still there?')).status).toBe(200);
  await neighbour.until(() => neighbour.working);
  await neighbour.finish();
});
afterAll(() => gateway.stop());

const FLOODS: Record<string, () => string | Buffer> = {
  'random bytes': () => createCipheriv('aes-128-ctr', SEED, SEED).update(Buffer.alloc(MIB)),
  'an endless line': () => 'x'.repeat(2 * MIB),
  'endless accents on one letter': () => `e${'\u0301'.repeat(MIB)}`,
  'an endless title': () => `\x1b]0;${'x'.repeat(4 * MIB)}`,
  'endless parameters': () => `\x1b[${'1;'.repeat(MIB)}`,
  'the largest counts': () => [...'LMSTIZb@PX'].map((final) => `x\x1b[2147483647${final}`).join(''),
  'titles and notifications': () => '\x1b]0;title\x07\x1b[22t\x1b]9;news\x07'.repeat(30_000),
  'links on one row': () => '\x1b]8;;https://example.com\x07x\x1b]8;;\x07\r'.repeat(50_000),
  'queries whose answers it never reads': () => '\x1b[6n'.repeat(200_000),
};

test.for(Object.keys(FLOODS))('a program that prints %s grows neither memory nor the log', async (name) => {
  const file = join(gateway.home, 'flood');
  writeFileSync(file, FLOODS[name]());
  const before = heldBytes();
  const script = String.raw`stty raw -echo; cat "$0"; printf '\030\033[!p\r\nfinished'; exec sleep 1000`;
  const agent = await gateway.launch({ profile: 'claude', command: ['sh', '-c', script, file], cols: 40, rows: 10 });
  await agent.shows('finished', PATIENCE_MS);

  // A full scrollback of this width is 10 MiB.
  expect(heldBytes() - before).toBeLessThan(20 * MIB);
  expect((await agent.screen()).length).toBeLessThan(40 * 10 * 12);
  expect(agent.events().length).toBeLessThan(50);
  await agent.close();
});

test('input to a program that never reads is refused once 16 MiB of it waits', async () => {
  const agent = await gateway.launch({ command: ['sh', '-c', 'stty raw -echo; echo deaf; exec sleep 1000'] });
  await agent.shows('deaf');
  for (let sent = 0; sent < 3; sent++) expect((await agent.type('x'.repeat(6 * MIB))).status).toBe(200);
  const { status, body } = await agent.type('x');
  expect([status, JSON.stringify(body)]).toEqual([409, expect.stringContaining('has not read its earlier input')]);
  await agent.close();
});

test('a program that stops reading during a 1 MiB paste gets all of it later, and no Enter', async () => {
  const agent = await startStandIn(gateway);
  const prompt = 'x'.repeat(MIB);
  // A long prompt comes after a preface, which is the last thing that it reads.
  agent.onPaste = async (composer) => {
    agent.socket.pause();
    agent.draw({ composer });
  };
  const { status, body } = await agent.prompt(prompt);
  expect([status, body.detail.details]).toMatchObject([409, { paste_delivered: true }]);
  expect((await neighbour.prompt('Meanwhile')).status).toBe(200);
  await neighbour.until(() => neighbour.working);
  await neighbour.finish();

  agent.onPaste = async () => {};
  agent.socket.resume();
  expect((await agent.received()).endsWith(pasted(prompt))).toBe(true);
  expect(agent.taken).toEqual([]);
  await agent.close();
});

test('a flood of hooks never waits for the disk, and adds little to the log', async () => {
  const agent = await startStandIn(gateway);
  const [put, note] = [vi.spyOn(Collection.prototype, 'put'), vi.spyOn(Collection.prototype, 'note')];
  const logged = () => statSync(join(gateway.dataDir, 'events.jsonl')).size;
  const [before, long] = [logged(), 'x'.repeat(20_000)];
  for (let round = 0; round < 120; round++) {
    await agent.hook('UserPromptSubmit', { session_id: `session-${round}`, prompt: 'again' });
    await agent.hook('PermissionRequest', { agent_id: 'helper', tool_name: `${long}${round}` });
  }

  // A `note` is a `put` that does not sync.
  expect(note).toHaveBeenCalled();
  expect(put).toHaveBeenCalledTimes(note.mock.calls.length);
  expect(await agent.decisions()).toHaveLength(100);
  expect(logged() - before).toBeLessThan(120 * 3000);
  await agent.close();
});

test('a headless agent is stopped for an endless line', async () => {
  const command = program(gateway.home, 'exec cat /dev/zero');
  const agent = await gateway.launch({ profile: 'claude', command, headless: true });
  await agent.enqueue('go');
  await agent.shows('more than 32 MiB', PATIENCE_MS);
  expect((await agent.state()).last_turn.result).toBe('known_failure');
  await agent.close();
});
