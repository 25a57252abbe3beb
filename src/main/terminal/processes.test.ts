import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { HAS_PROC, isGone, isRunning } from './processes.ts';

const END_MAIN_THREAD = `require('koffi').load('libc.so.6').func('long syscall(long, long)')(${process.arch === 'x64' ? 60 : 93}, 0)`;

test.runIf(HAS_PROC)('a process is gone only when its last thread is, since that one closes its files', async () => {
  const child = spawn(process.execPath, ['-e', END_MAIN_THREAD], { stdio: 'ignore' });
  onTestFinished(() => void child.kill('SIGKILL'));
  await expect.poll(() => isRunning(child.pid), { timeout: 30_000 }).toBe(false);
  expect(isGone(child.pid)).toBe(false);
  child.kill('SIGKILL');
  await once(child, 'exit');
  expect(isGone(child.pid)).toBe(true);
});
