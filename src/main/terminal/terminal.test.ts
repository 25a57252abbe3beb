import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { FakeClock } from '../../../test/support/fake-clock.ts';
import { systemClock } from '../../shared/clock.ts';
import { Terminal } from './terminal.ts';

function run(script: string) {
  const program = { command: ['bash', '-c', script], cwd: '/', env: { PATH: '/usr/bin:/bin' }, cols: 40, rows: 5 };
  const terminal = new Terminal(program, systemClock);
  onTestFinished(() => terminal.close());
  return terminal;
}

async function shows(terminal: Terminal, text: string) {
  while (!terminal.screen.frame().lines.join('\n').includes(text)) await once(terminal, 'frame');
}

test('a query is answered once, with no window to see it', async () => {
  const terminal = run(String.raw`stty -echo; printf '\e[6n'; read -rd '!' reply; printf 'got %q.' "$reply"; read`);
  await once(terminal.screen, 'reply');
  terminal.type('!');
  await shows(terminal, '.');
  expect(terminal.screen.frame().lines[0]).toBe(String.raw`got $'\E[1;1R'.`);
});

test('a program that notifies in a loop is heard only a few times', async () => {
  const terminal = run(String.raw`printf '\e]9;news %s\a' {1..50}; echo finished; read`);
  const heard: string[] = [];
  terminal.on('notification', ({ body }) => heard.push(body));
  await shows(terminal, 'finished');
  expect(heard).toEqual(['news 1', 'news 2', 'news 3']);
});

test('output is on the screen at once, and a repaint in many pieces is read once', async () => {
  const clock = new FakeClock();
  const terminal = new Terminal({ cols: 40, rows: 5 }, clock);
  onTestFinished(() => terminal.close());
  const framed: unknown[] = [];
  terminal.on('frame', ({ lines }) => framed.push(lines[0]));
  for (const piece of ['\x1b[?2026hone', ' two', ' three\x1b[?2026l']) {
    expect(framed).toEqual([]);
    terminal.print(piece);
    expect(terminal.screen.frame().lines[0]).toMatch(/^one/);
    await clock.pass(20);
  }
  expect(framed).toEqual(['one two three']);
});

test('closing is over only once the exit has been reported', async () => {
  // A descendant that escapes keeps the PTY open, and node-pty then reports the exit late.
  const terminal = run('(setsid sleep 2 &); echo started; read');
  await shows(terminal, 'started');
  let reported = false;
  terminal.on('exit', () => {
    reported = true;
  });
  await terminal.close();
  expect(reported).toBe(true);
});

test('a flood arrives whole and in order, however its characters are split, up to its exit', async () => {
  const terminal = run(`seq -f '%g é✓😀' 30000`);
  let output = '';
  terminal.on('output', (data) => {
    output += data;
    // A reader that lags leaves output in the kernel when the program exits.
    terminal.screen.serialize({ scrollback: false });
  });
  await once(terminal, 'exit');
  expect(output.split('\r\n')).toEqual([...Array.from({ length: 30_000 }, (_, n) => `${n + 1} é✓😀`), '']);
});

test('the last output is kept when we are too busy to read it before node-pty closes the terminal', async () => {
  // What it leaves running keeps the terminal from hanging up.
  const terminal = run(`trap '' HUP; sleep 600 & seq 2500`);
  const stall = (ms: number) => void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
  let output = '';
  terminal.on('output', (data) => {
    output += data;
    stall(2);
  });
  // Each turn of the event loop takes longer than node-pty waits after an exit.
  const busy = setInterval(() => setImmediate(stall, 250));
  await once(terminal, 'exit');
  clearInterval(busy);
  expect(output.slice(-12)).toBe('2499\r\n2500\r\n');
});

test('erasing in a line that the kernel edits takes back a whole character', async () => {
  const terminal = run(`stty -echo; echo ready; read -r line; printf '<%s>' "$line"; read`);
  await shows(terminal, 'ready');
  terminal.type('aé\x7f\r');
  await shows(terminal, '>');
  expect(terminal.screen.frame().lines[1]).toBe('<a>');
});
