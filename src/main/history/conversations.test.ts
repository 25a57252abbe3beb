import { DatabaseSync } from 'node:sqlite';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { termsOf } from '../../shared/words.ts';
import { HISTORY_MIGRATIONS } from '../store/migrations.ts';
import { BOUNDS, Conversations } from './conversations.ts';

function open(bounds = {}) {
  const database = new DatabaseSync(':memory:');
  database.exec(HISTORY_MIGRATIONS.join(';'));
  // No other thread can open a database in memory. test/history.test.ts has the real store.
  const queryApart = async (queries) => queries.map(([sql, ...values]) => database.prepare(sql).get(...values));
  const conversations = new Conversations({ database, queryApart }, { ...BOUNDS, ...bounds });
  let now = 0;
  return {
    conversations,
    add(name: string, text: string) {
      const pane = { id: name, spec: { name, profile: 'claude', cwd: '/src/shop' }, conversation: name };
      conversations.add(pane, 'Claude Code', 'prompt', text, new Date(now++).toISOString());
    },
    find: async (query: string) =>
      (await conversations.search(termsOf(query), 50)).map(({ conversation, message }) => [
        conversation.pane.id,
        message?.text,
      ]),
    kept: () =>
      conversations
        .latest(50)
        .map(({ id, pane }) => [pane.id, ...conversations.messagesOf(id).map(({ text }) => text)]),
  };
}

test.for([
  ['auth', 'Fix the Authentication', true],
  ['thent', 'Fix the Authentication', false],
  ['resume', 'Mon résumé', true],
  ['登录', '请修复登录页面的错误', true],
  ['录', '请修复登录页面的错误', true],
  ['录登', '请修复登录页面的错误', false],
  ['react', '用React写', true],
  ['データ', 'このデータベースを直して', true],
  ['로그인', '로그인을 고쳐줘', true],
  ['ทดสอบ', 'ช่วยทดสอบระบบ', true],
  ['हिन्दी', 'यह हिन्दी है', true],
  ['ПРИВ', 'привет мир', true],
  ['🚀', 'ship it🚀now', true],
  ['"user_id', 'the user_id column', true],
  ['cats OR dogs', 'only cats', false],
  ['cats NOT dogs', 'cats, not dogs', true],
  ['words:x* ^(NEAR', 'words: xylophone near', true],
  ['*', 'anything', false],
])('"%s" in "%s": %s', async ([query, text, isFound]) => {
  const { add, find } = open();
  add('one', text);
  expect(await find(query)).toEqual(isFound ? [['one', text]] : []);
});

test('any text is a query, and finds itself if it has a word', async () => {
  const syntax = fc.constantFrom(...'"\'*^:(){}+-,\\\0 ', ' AND ', 'NEAR', '\ud83d', '½', 'ﷺ', '登', 'ﾞ');
  const text = fc.string({ unit: fc.oneof(syntax, fc.string({ unit: 'binary', maxLength: 2 })), maxLength: 12 });
  await fc.assert(
    fc.asyncProperty(text, async (said) => {
      const { add, find } = open();
      add('one', said);
      expect(await find(said)).toHaveLength(termsOf(said).length > 0 ? 1 : 0);
    }),
    { seed: 1, numRuns: 150 },
  );
});

test('a conversation quotes the texts that are in one of its own messages', async () => {
  const { add, conversations } = open();
  add('other', 'Water the plants');
  add('one', 'Please tidy the Gazebo!');
  const texts = ['Water the plants', 'tidy the gazebo', 'the tidy', '', '?!', 'Please ti'];
  expect([...(await conversations.quotedIn(conversations.latest(1)[0].id, texts))]).toEqual([
    'tidy the gazebo',
    'Please ti',
  ]);
});

test('the words may be spread over a conversation and its name, and those in one message come first', async () => {
  const { add, find } = open();
  add('old', 'flaky login');
  add('old', 'login again');
  add('new', 'flaky test');
  add('new', 'the login');
  add('other', 'flaky');
  expect(await find('flaky login')).toEqual([
    ['old', 'flaky login'],
    ['new', 'the login'],
  ]);
  expect(await find('other flaky')).toEqual([['other', 'flaky']]);
  expect(await find('shop oth')).toEqual([['other', undefined]]);
});

test.for([{ messages: 2 }, { bytes: 8 }, { conversations: 2 }])(
  'beyond %o the oldest go, from the index too',
  async (bounds) => {
    const { add, find, kept } = open(bounds);
    for (const text of ['一a', '二b', '三c']) add(text.slice(1), text);
    expect(kept()).toEqual([
      ['c', '三c'],
      ['b', '二b'],
    ]);
    expect(await find('一')).toEqual([]);
  },
);

test('a long message is cut between characters, and one that is heard twice is kept once', () => {
  const { add, kept } = open({ longestMessage: 4 });
  add('one', 'abc😀');
  add('one', 'abc😀');
  expect(kept()).toEqual([['one', 'abc…']]);
});
