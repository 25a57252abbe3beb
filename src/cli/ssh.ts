/** The command line's use of ssh, which asks its own questions at the terminal. */
import { text } from 'node:stream/consumers';
import { interlockThere, NoLink, noLink } from '../main/remote/far-side.ts';
import { DATA_ONLY, type Destination, Ssh, STEADY } from '../main/remote/ssh.ts';
import { requireNoAgentBehind } from '../main/rights/rules.ts';
import { ancestryOf } from '../main/terminal/processes.ts';
import { connectHere, NotRunning } from './client.ts';
import { EXITS, Failure } from './failure.ts';
import { type OutputOptions, plain } from './output.ts';

export function howToInstall(host: string): string {
  return `\`interlock install --host ${host}\` puts this version there.`;
}

/** Refuses an agent, which would be the operator over there. */
export async function destinationOf(host: string): Promise<Destination> {
  const here = await connectHere()
    .call('agents.list', {})
    .catch((error) => (error instanceof NotRunning ? { agents: [] } : Promise.reject(error)));
  requireNoAgentBehind(ancestryOf(process.pid), here.agents);
  return { host, env: process.env, hasTerminal: true };
}

export async function runThere(host: string, script: string): Promise<Ssh> {
  return new Ssh(await destinationOf(host), [...DATA_ONLY, ...STEADY], script);
}

/** For the commands that look at a machine's processes and files, and so must run on it. */
export async function runCommandThere(
  host: string,
  command: 'stop' | 'restart' | 'doctor',
  { json }: OutputOptions,
): Promise<void> {
  const ssh = await runThere(host, interlockThere(`${command}${json ? ' --json' : ''}`));
  ssh.process.stdin.end();
  const [printed, status] = await Promise.all([text(ssh.process.stdout), ssh.ended]);
  const isOurs = status === 0 || Object.values(EXITS).some((exit) => exit.status === status && exit !== EXITS.usage);
  if (!isOurs) throw failureOfSsh(host, noLink(host, status, ssh.said));
  process.stdout.write(plain(printed));
  if (status !== 0 && ssh.said) console.error(ssh.said);
  process.exitCode = status;
}

/** To a script, a host that cannot be reached is an Interlock that is not running. */
export function failureOfSsh(host: string, error: unknown): unknown {
  if (!(error instanceof NoLink)) return error;
  if (error.reason === 'core') return new Failure('error', error.message.replace(/^interlock: /, ''));
  return new NotRunning(error.reason === 'ssh' ? error.message : `${error.message} ${howToInstall(host)}`);
}
