/** Coloured output into a terminal that nobody is looking at: ours with tracking on, tmux's, zellij's, and none. */
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { spawn } from 'node-pty';
import { findProgram } from '../../src/main/agents/environment.ts';
import { type Gateway, startGateway, until } from '../../test/support/gateway.ts';
import { type Measure, median, type Row, sample } from '../measure.ts';
import { writeFloodFile } from './flood-file.ts';

const SIZE = { cols: 120, rows: 40 };
const SCROLLBACK = 10_000;
const LIMIT_MS = 120_000;

/** A terminal says where its cursor is only once it has parsed all that came before the question. */
const TIMED_FLOOD = String.raw`
stty -echo; sleep 0.5
start=$EPOCHREALTIME
cat flood.txt; printf '\e[6n'; read -rd R
echo $start $EPOCHREALTIME > times.part; mv times.part times
read
`;

/** Starts the timed flood in a terminal, and gives the way to end that terminal. */
type Host = (gateway: Gateway) => Promise<() => unknown>;

const interlock: Host = async ({ launch }) =>
  (await launch({ profile: 'claude', command: ['bash', 'flood.sh'], ...SIZE })).close;

const tmux: Host = async ({ cwd }) => {
  writeFileSync(join(cwd, 'tmux.conf'), `set -g history-limit ${SCROLLBACK}\n`);
  const run = (...args: string[]): unknown =>
    execFileSync('tmux', ['-uS', 'socket', '-f', 'tmux.conf', ...args], { cwd });
  run('new-session', '-d', '-x', String(SIZE.cols), '-y', String(SIZE.rows), 'bash flood.sh');
  return () => run('kill-server');
};

/** The flood is in a tab behind the one that shows. */
const zellij: Host = async ({ cwd, home }) => {
  const config = [
    `scroll_buffer_size ${SCROLLBACK}`,
    ...['pane_frames', 'show_startup_tips', 'show_release_notes', 'session_serialization'].map((off) => `${off} false`),
  ];
  const tabs = ['tab focus=true { pane command="cat"; }', 'tab { pane command="bash" { args "flood.sh"; }; }'];
  writeFileSync(join(cwd, 'config.kdl'), config.join('\n'));
  writeFileSync(join(cwd, 'layout.kdl'), `layout {\n${tabs.join('\n')}\n}`);
  const env = { PATH: process.env.PATH, HOME: home, TMPDIR: home, ZELLIJ_SOCKET_DIR: home, LANG: 'C.UTF-8' };
  const client = spawn('zellij', ['-c', 'config.kdl', '-s', 'flood', '-n', './layout.kdl'], { cwd, env, ...SIZE });
  const exited = new Promise((resolve) => client.onExit(resolve));
  return () => {
    execFileSync('zellij', ['kill-session', 'flood'], { env });
    return exited;
  };
};

const barePty: Host = async ({ cwd }) => {
  const pty = spawn('bash', ['flood.sh'], { cwd, ...SIZE });
  pty.onData((data) => data.endsWith('\x1b[6n') && pty.write('\x1b[1;1R'));
  return () => pty.kill();
};

export const measure: Measure = async ({ quick }) => {
  const megabytes = quick ? 8 : 32;
  const gateway = await startGateway();
  writeFloodFile(gateway.cwd, megabytes);
  writeFileSync(join(gateway.cwd, 'flood.sh'), TIMED_FLOOD);
  const throughput = async (host: Host): Promise<number> => megabytes / (await secondsIn(host, gateway));

  const rows: Row[] = [];
  const what = `${megabytes} MB into a hidden pane`;
  const hosts = Object.entries({ Interlock: interlock, tmux, zellij, 'a bare PTY': barePty });
  const missing = ['tmux', 'zellij'].filter((name) => !findProgram(name, process.env, '/'));
  const figures = new Map<string, number[]>();
  await sample(quick ? 1 : 5, async () => {
    for (const [name, host] of hosts.filter(([name]) => !missing.includes(name))) {
      figures.set(name, [...(figures.get(name) ?? []), await throughput(host)]);
    }
  });
  const ours = { what, unit: 'MB/s', ours: median(figures.get('Interlock') ?? []) };
  for (const [name] of hosts.slice(1)) {
    const theirs = figures.get(name);
    const target = name === 'tmux' ? ({ of: 'times', atLeast: 2 } as const) : undefined;
    if (theirs) rows.push({ ...ours, baseline: { name, value: median(theirs) }, target });
    else rows.push({ ...ours, note: `${name} is not installed, so it was skipped` });
  }
  await gateway.stop();
  return rows;
};

async function secondsIn(host: Host, gateway: Gateway): Promise<number> {
  const times = join(gateway.cwd, 'times');
  rmSync(times, { force: true });
  const end = await host(gateway);
  try {
    await until(() => existsSync(times), LIMIT_MS);
  } finally {
    await end();
  }
  const [start = 0, finish = 0] = readFileSync(times, 'utf8').split(' ').map(Number);
  return finish - start;
}
