/** What is run on another machine. Each script is fixed text, with nothing of the user's or a host's in it. */
import { Refusal } from '../../shared/refusal.ts';
import { type Hello, Link } from './link.ts';
import { SSH_FAILED, type Ssh } from './ssh.ts';

/** Where an install through ssh goes. resources/ssh/install lays it out. */
const FOLDER = '$HOME/.local/share/interlock-server';
/** A shell's statuses for a program that is missing or cannot be loaded, and ours for a command that is unknown. */
const NOT_INSTALLED = [127, 126, 2];

type FarCommand = 'attach --stdio' | 'attach --stdio --as window' | `${'stop' | 'restart' | 'doctor'}${'' | ' --json'}`;

/** A command's PATH over ssh is often a bare one. */
function find(program: string, first: string): string {
  return `$(PATH=${FOLDER}/${first}:$PATH:$HOME/.local/bin:/usr/local/bin:/opt/homebrew/bin; command -v ${program})`;
}

export function interlockThere(command: FarCommand): string {
  return `found=${find('interlock', 'current/bin')} || exit 127; exec "$found" ${command}`;
}

const SYSTEM_MARK = 'interlock-system';
export const DESCRIBE_SYSTEM = `echo; echo ${SYSTEM_MARK} $(uname -sm) $("${find('node', 'node/bin')}" -v 2>&1)`;

export function readSystem(printed: string): { kernel: string; machine: string; node: string | undefined } {
  const [, kernel = '', machine = '', node] =
    new RegExp(`^${SYSTEM_MARK} (\\w+) (\\w+)(?: v([\\d.]+)$)?`, 'm').exec(printed) ?? [];
  return { kernel, machine, node };
}

/** Takes an archive on its standard input. The install script is given the Node that `DESCRIBE_SYSTEM` found. */
export const UNPACK = [
  `mkdir -p "${FOLDER}"`,
  `new=$(mktemp -d "${FOLDER}/new.XXXXXX")`,
  `{ tar -xzof - -C "$new" && sh "$new/resources/ssh/install" "${find('node', 'node/bin')}"; status=$?; rm -rf "$new"; exit $status; }`,
].join(' && ');

/** Why no link came of running `interlock attach`. */
export class NoLink extends Refusal {
  readonly reason: 'ssh' | 'not_installed' | 'core';

  constructor(reason: NoLink['reason'], message: string) {
    super('unavailable', message);
    this.reason = reason;
  }
}

export function noLink(host: string, status: number, said: string): NoLink {
  if (status === SSH_FAILED) return new NoLink('ssh', said || `The connection to ${host} was lost.`);
  if (!NOT_INSTALLED.includes(status)) return new NoLink('core', said || `Interlock on ${host} did not answer.`);
  const what = status === 2 ? 'is too old to be reached through ssh' : 'is not installed, or does not run';
  return new NoLink('not_installed', `Interlock on ${host} ${what}.${said && status !== 2 ? `\n${said}` : ''}`);
}

/** The link through an ssh that runs `interlock attach`. Each ends with the other. */
export async function linkThrough(ssh: Ssh, host: string): Promise<{ link: Link; hello: Hello }> {
  const link = new Link({ peer: host, input: ssh.process.stdout, output: ssh.process.stdin, beats: true });
  const hello = await link.hello;
  if (!hello) throw noLink(host, await ssh.ended, ssh.said);
  void link.ended.then(() => ssh.end());
  return { link, hello };
}
