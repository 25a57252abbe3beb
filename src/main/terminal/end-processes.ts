/** Ends everything that a pane's program started, gently first. */
import { setTimeout as sleep } from 'node:timers/promises';
import { living, treeOf } from './processes.ts';

/** How long each signal gets to work before the next, harsher one. */
const GRACE_MS = 1500;
/** Only a parent is told when a process ends, so the others are looked at this often. */
const LOOK_EVERY_MS = 20;

/**
 * Ends a session leader, its session and all their descendants. SIGTERM comes first, since an agent may take a hang-up
 * as an emergency and leave its last turn unsaved. A shell ignores that, so it is not waited for until the hang-up.
 */
export async function endProcessTree(
  leader: number,
  { exited, isShell }: { exited: boolean; isShell: boolean },
): Promise<void> {
  const all = living();
  // The id of a leader that has exited is free for a stranger once its session is empty.
  if (exited && all.some(({ pid }) => pid === leader)) return;

  const tree = treeOf(leader, all);
  await ask(
    [...tree].filter((pid) => !isShell || pid !== leader),
    'SIGTERM',
  );
  await ask([...tree], 'SIGHUP');
  signal(stillLiving([...tree]), 'SIGKILL');
}

/** Sends a signal, waking those who are stopped, and waits until they have ended or the grace is over. */
async function ask(pids: number[], name: NodeJS.Signals): Promise<void> {
  let left = stillLiving(pids);
  signal(left, name);
  signal(left, 'SIGCONT');
  for (let waited = 0; left.length > 0 && waited < GRACE_MS; waited += LOOK_EVERY_MS) {
    await sleep(LOOK_EVERY_MS);
    left = stillLiving(left);
  }
}

function stillLiving(pids: number[]): number[] {
  return living(pids).map(({ pid }) => pid);
}

function signal(pids: number[], name: NodeJS.Signals): void {
  for (const pid of pids) {
    try {
      process.kill(pid, name);
    } catch {
      // It ended by itself, or belongs to another user.
    }
  }
}
