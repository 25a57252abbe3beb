/** A Linux display and session bus for one worker, so that its focus, clipboard and notifications are its own. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { OWN_DESKTOP } from '../scripts/shell.mjs';

const VARIABLES = ['DISPLAY', 'XAUTHORITY', 'DBUS_SESSION_BUS_ADDRESS'];

/** Moves this process, and all that it starts from now on, to a new display and bus. Gives the way to end them. */
export async function enterOwnDisplay() {
  const [program, ...args] = OWN_DESKTOP;
  // Both last until `cat` loses its input, so they also end with a worker that is killed.
  const holder = spawn(program, [...args, 'sh', '-c', `printenv ${VARIABLES.join(' ')} && exec cat`], {
    stdio: ['pipe', 'pipe', 'inherit'],
    // Out of reach of Ctrl+C, which would take the display from an app that is still closing.
    detached: true,
  });
  const exited = once(holder, 'exit');
  const lines = createInterface(holder.stdout)[Symbol.asyncIterator]();
  for (const name of VARIABLES) {
    const { value } = await Promise.race([lines.next(), exited.then(() => ({ value: undefined }))]);
    if (!value) throw new Error(`${program} gave no ${name}.`);
    process.env[name] = value;
  }
  return async () => {
    holder.stdin.end();
    await exited;
  };
}
