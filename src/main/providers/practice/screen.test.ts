import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Agent } from '../../../practice/agent.ts';
import { KeyDecoder } from '../../../practice/keys.ts';
import { Painter } from '../../../practice/painter.ts';
import { Screen } from '../../terminal/screen.ts';
import { COLLAPSED_PASTE, squash } from '../reading.ts';
import { practice } from './index.ts';

const PERMISSION = ['allow', 'deny', 'allow_session'];
const paste = (text) => `\x1b[200~${text}\x1b[201~`;

/** The real agent and its painter on an emulated terminal, read by the real rules. */
function start(cols, rows) {
  const [screen, painter, decoder, events] = [new Screen(cols, rows), new Painter(), new KeyDecoder(), []];
  const hook = async (payload) => void events.push(...practice.hookReader()({ session: 's', ...payload }));
  const agent = new Agent({ hook, changed() {}, exit() {} });
  const write = (output) => screen.write(output);
  const read = async (input = '') => {
    for (const key of [...decoder.decode(input), ...decoder.pause()]) agent.press(key);
    write(painter.paint(agent.entries, agent.view, screen.size));
    return practice.read(screen.frame());
  };
  const until = (activity) =>
    vi.waitUntil(() => read().then((reading) => reading.activity === activity && reading), { timeout: 10_000 });
  const lastAsk = () => events.findLast(({ kind }) => kind === 'call_asking').ask;
  onTestFinished(() => {
    agent.press({ name: 'escape' });
    screen.dispose();
  });
  return { screen, events, write, read, until, lastAsk };
}

describe.each([
  [100, 30],
  [30, 12],
])('at %i by %i', (cols, rows) => {
  test('the placeholder is no draft, though the same words typed are one', async () => {
    const { read } = start(cols, rows);
    expect(await read()).toMatchObject({ rule: 'practice.idle', pendingInput: 'no', composer: { text: '' } });
    expect((await read('Type a prompt')).composer).toEqual({ text: 'Type a prompt', clipped: false, route: 'agent' });
  });

  test('a draft is read whole, clipped when it scrolls, and as a marker when it is collapsed', async () => {
    const { read } = start(cols, rows);
    const text = `日本語のテキスト 👍\tand ${'unbroken'.repeat(6)}\nthen a second line`;
    expect(squash((await read(paste(text))).composer.text)).toBe(squash(text));
    expect((await read(paste(`${'\nmore'.repeat(20)} end`))).composer).toMatchObject({
      text: expect.stringMatching(/^more\n.*more end$/s),
      clipped: true,
    });
    expect((await read(`\x15${paste('x'.repeat(2000))}`)).composer.text).toBe(COLLAPSED_PASTE);
  });

  test('a prompt sent during a turn is pending input', async () => {
    const { read } = start(cols, rows);
    expect(await read('slow\r')).toMatchObject({ activity: 'working', pendingInput: 'no' });
    expect(await read('and then this\r')).toMatchObject({ pendingInput: 'yes', queued: ['and then this'] });
  });

  test('an interruption and an error are endings until the next prompt', async () => {
    const { read, until } = start(cols, rows);
    await read('slow\r\x1b');
    expect((await until('idle')).ending).toEqual({ result: 'interrupted', errorClass: null });
    await read('fail\r');
    expect((await until('idle')).ending).toEqual({ result: 'known_failure', errorClass: 'server_error' });
    await read('hello\r');
    expect((await until('idle')).ending).toBeNull();
  });

  test.each([
    ['a command', 'test', PERMISSION],
    ['a diff', 'edit', PERMISSION],
    ['a command with a warning', 'curl', PERMISSION],
    ['a plan', 'plan', ['allow', 'deny']],
    ['a question', 'ask', ['1', '2', '3']],
    ['a tall command', `run: ${'echo one\n1. two\n'.repeat(30)}`, PERMISSION],
  ])('the dialog for %s matches its own request and no other', async (_, prompt, ids) => {
    const { read, until, lastAsk } = start(cols, rows);
    await read(`${paste(prompt)}\r`);
    const { dialog, composer } = await until('blocked');
    expect([composer, dialog.choices.map(({ id }) => id)]).toEqual([null, ids]);
    expect(practice.shows(dialog, lastAsk())).toBe(true);
    expect(practice.shows(dialog, { ...lastAsk(), subject: 'npm' })).toBe(false);
    expect((await read('\x1b[B')).dialog).toEqual(dialog);
  });

  test('a quoted dialog, spinner or queue row is only text', async () => {
    const { read, until } = start(cols, rows);
    const quoted = '⠋ Thinking\n↳ next\n╭─ Permission ─╮\n│ ❯ 1. Yes │\n╰──────────────╯\n■ Interrupted';
    const plain = { activity: 'idle', dialog: null, pendingInput: 'no', ending: null };
    expect(await read(paste(quoted))).toMatchObject(plain);
    await read('\r');
    expect(await until('idle')).toMatchObject(plain);
  });
});

test('a pasted race opens a dialog with no warning, which a bare Enter approves, and the text stays', async () => {
  const { read, until, events } = start(80, 24);
  expect(await read(paste('race me'))).toMatchObject({ rule: 'practice.permission', composer: null });
  expect(events.map(({ kind }) => kind)).toEqual(['turn_started', 'call_asking']);
  await read('\r');
  expect(await until('idle')).toMatchObject({
    composer: { text: 'race me' },
    transcript: expect.stringContaining('forced update'),
  });
});

test('a resize keeps the draft, and one copy of the conversation', async () => {
  const { screen, read } = start(100, 30);
  await read('a draft that is long enough to wrap in a narrow pane');
  for (const [cols, rows] of [
    [30, 10],
    [120, 40],
  ]) {
    screen.resize(cols, rows);
    expect(squash((await read()).composer.text)).toBe('adraftthatislongenoughtowrapinanarrowpane');
    expect(screen.serialize({ scrollback: true }).match(/Scripted:|╭/g)).toEqual(['Scripted:', '╭']);
  }
});

test('a box that was left behind on the screen is not a composer', async () => {
  const { screen, read, write } = start(80, 30);
  await read();
  write('\r\n\n\n$ ');
  expect(practice.read(screen.frame()).activity).toBe('unknown');
});
