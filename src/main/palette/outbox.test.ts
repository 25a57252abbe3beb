import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { EMPTY_DRAFT } from '../../shared/palette.ts';
import { Store } from '../store/store.ts';
import { Outbox } from './outbox.ts';
import { RecentTexts } from './recent-texts.ts';

function scratchStore() {
  const folder = mkdtempSync(join(tmpdir(), 'interlock-'));
  const store = new Store(folder);
  onTestFinished(() => {
    store.close();
    rmSync(folder, { recursive: true });
  });
  return store;
}

/** Each agent is named after what becomes of its prompt. */
const deliver = async ({ agent }) => ({ agent, outcome: agent, message: '' });
const draftFor = (...recipients) => ({ ...EMPTY_DRAFT, text: 'Ship it', recipients });

test('after a partial refusal the text is on disk, addressed only to those who have none of it', async () => {
  const store = scratchStore();
  await new Outbox(store, deliver).send(draftFor('sent', 'queued', 'parked', 'unconfirmed', 'refused'), 'always');
  expect(await new Outbox(store, deliver).draft()).toMatchObject({ text: 'Ship it', recipients: ['refused'] });
});

test('a reader waits for a send under way, and delivery to all clears the draft', async () => {
  const outbox = new Outbox(scratchStore(), deliver);
  void outbox.send(draftFor('sent', 'queued'), 'queue');
  expect(await outbox.draft()).toEqual(EMPTY_DRAFT);
});

test('a send that the app did not outlive keeps its text, and is addressed to nobody', async () => {
  const store = scratchStore();
  void new Outbox(store, () => new Promise(() => {})).send(draftFor('api'), 'always');
  expect(await new Outbox(store, deliver).draft()).toMatchObject({
    text: 'Ship it',
    recipients: [],
    receipts: [{ outcome: 'unconfirmed' }],
  });
});

test('the history holds each text once, newest first, within both its bounds', () => {
  const store = scratchStore();
  const reopen = () => new RecentTexts(store, 'history', { entries: 3, characters: 10 });
  for (const text of 'abcdb') reopen().add(text);
  expect(reopen().list()).toEqual(['b', 'd', 'c']);
  reopen().add('123456789');
  expect(reopen().list()).toEqual(['123456789', 'b']);
});
