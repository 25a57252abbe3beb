/** The far end of a link through ssh: it joins its standard input and output to this machine's core. */
import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import type { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { Command, Option } from 'commander';
import { type Dialler, dial } from '../main/gateway/dial.ts';
import { CLI } from '../main/keeper/commands.ts';
import { BEAT_MS, SILENCE_MS } from '../main/remote/lines.ts';
import { dataDirOption } from './data-dir-option.ts';
import { Failure } from './failure.ts';

const PATIENCE_MS = 60_000;
/** Nothing tells a process that another has published its address. */
const LOOK_EVERY_MS = 20;
const NEWLINE = 0x0a;

export function attachCommand(): Command {
  return new Command('attach')
    .description("join standard input and output to this machine's Interlock, and start that if need be")
    .requiredOption('--stdio', 'speak a line of JSON for each message, as the window and --host do through ssh')
    .addOption(dataDirOption())
    .addOption(new Option('--as <caller>').choices(['window', 'script']).default('script').hideHelp())
    .action(async ({ dataDir, as }: { dataDir: string; as: Dialler }) => join(await reach(dataDir, as)));
}

async function reach(dataDir: string, as: Dialler): Promise<Socket> {
  let started: { core: ChildProcess; logLength: number } | undefined;
  for (const deadline = performance.now() + PATIENCE_MS; ; await sleep(LOOK_EVERY_MS)) {
    const found = await dial(dataDir, as);
    if (found === 'too_old') throw new Failure('usage', 'The Interlock that is running is older than this command.');
    if (found !== 'absent') return found;
    const { causeIn, lengthOf, logOf, startDetached } = await import('../main/keeper/background.ts');
    const log = logOf(dataDir);
    if (started && (started.core.exitCode || started.core.signalCode || performance.now() > deadline)) {
      throw new Failure('error', `Interlock did not start. ${causeIn(log, started.logLength)}`);
    }
    // A core that finds the data folder taken exits quietly. The one that has it may be about to go.
    if (started?.core.exitCode === null) continue;
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    const command = [...CLI, 'serve', '--data-dir', dataDir, '--as', 'on-demand'];
    started = { logLength: lengthOf(log), core: startDetached(command, dataDir) };
  }
}

/**
 * TCP would deliver what was typed during an outage once the link came back, perhaps onto a dialog that the user has never
 * seen. So after a silence nothing more is passed on. That is told by the date, which also counts a suspension.
 */
async function join(core: Socket): Promise<void> {
  const { stdin, stdout } = process;
  let [heardAt, isBetweenLines] = [Date.now(), true];
  const isAlive = (): boolean => Date.now() - heardAt <= SILENCE_MS;
  const beat = setInterval(() => {
    if (!isAlive()) core.destroy();
    else if (isBetweenLines) stdout.write('\n');
  }, BEAT_MS);
  stdin.on('end', () => core.end());
  stdin.on('data', (bytes) => {
    if (!isAlive()) return void core.destroy();
    heardAt = Date.now();
    core.write(bytes);
  });
  // A start-up file of the shell's may have left a line open.
  stdout.write('\n');
  core.pipe(stdout, { end: false });
  core.on('data', (bytes: Buffer) => {
    isBetweenLines = bytes.at(-1) === NEWLINE;
  });
  await once(core, 'close').catch(() => {});
  clearInterval(beat);
  stdin.destroy();
}
