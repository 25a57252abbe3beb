/**
 * Ends the panes' processes if Interlock is killed. A closing terminal only hangs up on them, which some ignore, and a
 * headless agent has no terminal. So a small shell is told which sessions are ours, and acts when its input closes.
 */
import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';

/** Each line replaces the last. `processes` prints a pid, its parent, and its session or, with no /proc, its group. */
const SCRIPT = `
while read -r line; do sessions=$line; done
[ -n "$sessions" ] || exit 0
processes() {
  if [ -r /proc/self/stat ]; then cat /proc/[0-9]*/stat | LC_ALL=C sed 's/ (.*) / /' | cut -d' ' -f1,3,5
  else ps -A -o pid=,ppid=,pgid=; fi
}
ours() {
  processes | awk -v sessions=" $sessions " '
    { parent[$1] = $2; if (index(sessions, " " $3 " ")) tree[$1] = 1 }
    END {
      do { grew = 0; for (pid in parent) if (!(pid in tree) && (parent[pid] in tree)) tree[pid] = grew = 1 } while (grew)
      for (pid in tree) print pid
    }'
}
first=$(ours)
kill -TERM $first
sleep 2
kill -KILL $first $(ours)
`;

const leaders = new Set<number>();
let watchdog: Socket | null = null;

/** Call the result as soon as the leader has exited, since its id may then go to a stranger. */
export function endOnCrash(leader: number): () => void {
  leaders.add(leader);
  tell();
  return () => void (leaders.delete(leader) && tell());
}

function tell(): void {
  watchdog ??= start();
  watchdog?.write(`${[...leaders].join(' ')}\n`);
  if (leaders.size > 0) return;
  watchdog?.end();
  watchdog = null;
}

/** A watchdog that could not start, or was killed, is replaced when the list of sessions next changes. */
function start(): Socket | null {
  const child = spawn('/bin/sh', ['-c', SCRIPT, 'interlock-watchdog'], {
    cwd: '/',
    env: { PATH: process.env.PATH },
    stdio: ['pipe', 'ignore', 'ignore'],
    // In a session of its own, so that a signal to our whole group spares it.
    detached: true,
  });
  const input = (child.stdin as Socket | undefined) ?? null;
  const lost = (): void => {
    if (watchdog === input) watchdog = null;
  };
  child.on('error', lost).on('exit', lost).unref();
  input?.on('error', lost).unref();
  return input;
}
