/** A range of ports for each worktree, so that its servers do not meet those of the others. */
import { once } from 'node:events';
import { createServer } from 'node:net';
import { PORTS_EACH } from '../../../shared/worktrees.ts';

/** Above the ports that tools have for defaults, and below those that systems hand out for outgoing connections. */
const [FIRST, LAST] = [20_000, 32_000];

/** The first port of a range that no worktree has, and in which nothing listens now. */
export async function freePorts(taken: ReadonlySet<number | null>): Promise<number | null> {
  for (let first = FIRST; first < LAST; first += PORTS_EACH) {
    if (taken.has(first)) continue;
    const range = await Promise.all(Array.from({ length: PORTS_EACH }, (_, offset) => isFree(first + offset)));
    if (range.every(Boolean)) return first;
  }
  return null;
}

async function isFree(port: number): Promise<boolean> {
  const server = createServer().listen(port, '127.0.0.1');
  try {
    await once(server, 'listening');
  } catch {
    return false;
  }
  await once(server.close(), 'close');
  return true;
}
