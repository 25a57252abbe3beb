import { appendFileSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { EventLog } from './event-log.ts';
import { News } from './news.ts';

const EVENT = { kind: 'agent_closed', agent: 'a', agent_id: 'agt_1' } as const;

const open = (folder, rotateAt?) => new EventLog(folder, new News(), rotateAt);

function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'interlock-log-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

test('the log is rotated, and its ids go on across files and restarts', async () => {
  const folder = scratch();
  const log = open(folder, 300);
  for (let count = 0; count < 50; count++) log.publish(EVENT);
  await setImmediate();

  expect(readdirSync(folder)).toEqual(['events.1.jsonl', 'events.jsonl']);
  expect(readFileSync(join(folder, 'events.1.jsonl')).length).toBeLessThan(450);
  expect(
    open(folder)
      .since(46)
      .map(({ id }) => id),
  ).toEqual([47, 48, 49, 50]);
});

test('a line that a crash cut short costs no other event', async () => {
  const folder = scratch();
  open(folder).publish(EVENT);
  await setImmediate();
  appendFileSync(join(folder, 'events.jsonl'), '{"id":2,"ti');
  open(folder).publish(EVENT);
  await setImmediate();

  expect(
    open(folder)
      .since(0)
      .map(({ id }) => id),
  ).toEqual([1, 2]);
});

test('a log that is closed writes no more', async () => {
  const folder = scratch();
  const log = open(folder);
  log.close();
  log.publish(EVENT);
  await setImmediate();

  expect(readdirSync(folder)).toEqual([]);
});
