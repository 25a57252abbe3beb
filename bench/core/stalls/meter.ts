/** How a stall is measured, and what each case is given. */
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { promisify } from 'node:util';
import type { Gateway } from '../../../test/support/gateway.ts';

export const MIB = 2 ** 20;

export type Case = (tools: {
  readonly gateway: Gateway;
  readonly curl: Curl;
  /** The size to use, of one that is given in full. */
  sized(full: number): number;
  /** Adds a row for this work. */
  watch(what: string, work: () => Promise<unknown>): Promise<void>;
}) => Promise<void>;

/** `file` holds the body. Rejects unless the status is a success. */
type Curl = (method: string, path: string, more?: { file?: string; token?: string }) => Promise<unknown>;

/** The core runs on this thread, so a large body is sent and received by another process. */
export function curlAt({ url, home, token: operators }: Gateway): Curl {
  return (method, path, { file, token = operators } = {}) => {
    const quietly = ['--silent', '--show-error', '--fail', '--noproxy', '*', '--output', join(home, 'reply')];
    const request = ['--request', method, '--header', `Authorization: Bearer ${token}`, '--header', 'Expect:'];
    return promisify(execFile)('curl', [...quietly, ...request, ...(file ? ['--upload-file', file] : []), url + path]);
  };
}

/**
 * The longest gap between two runs of a 1 ms timer. In this thread's CPU time it leaves out other programs on the
 * machine, but also waits for the disk, so the wall clock's figure is given too.
 */
export async function stallOf(
  work: () => Promise<unknown>,
): Promise<Record<'cpuMs' | 'wallMs' | 'totalMs' | 'grownMiB', number>> {
  globalThis.gc?.();
  const read = (): { cpu: number; wall: number; rss: number } => {
    const { user, system } = process.threadCpuUsage();
    return { cpu: (user + system) / 1000, wall: performance.now(), rss: process.memoryUsage.rss() };
  };
  const first = read();
  const most = { cpu: 0, wall: 0, rss: first.rss };
  let last = first;
  using _timer = setInterval(() => {
    const now = read();
    most.cpu = Math.max(most.cpu, now.cpu - last.cpu);
    most.wall = Math.max(most.wall, now.wall - last.wall);
    most.rss = Math.max(most.rss, now.rss);
    last = now;
  }, 1);
  await work();
  const totalMs = Math.round(performance.now() - first.wall);
  // The news of the work's last step counts too.
  await pause(20);
  return {
    cpuMs: most.cpu,
    wallMs: Math.round(most.wall),
    totalMs,
    grownMiB: Math.round((most.rss - first.rss) / MIB),
  };
}

/** Lines like those of a program, of about this many bytes in all. */
export function codeOf(bytes: number, name = 'value'): string {
  const line = (index: number): string => `const ${name}${index} = "a line of code";`.padEnd(47);
  return Array.from({ length: Math.floor(bytes / 48) }, (_, index) => `${line(index)}\n`).join('');
}
