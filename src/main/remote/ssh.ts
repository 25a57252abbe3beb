/** Running the system's OpenSSH. The user's config decides how a host is reached, and who they are there. */
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { stripVTControlCharacters } from 'node:util';
import { HOST_NAME_RULE, isHostName } from '../../shared/host-names.ts';
import { Refusal } from '../../shared/refusal.ts';
import { orElse } from '../terminal/or-else.ts';

/** ssh exits with this for a failure of its own, and otherwise as the far command did. */
export const SSH_FAILED = 255;
/** A host can print without end. */
const MOST_KEPT = 2000;

/** What a config may ask for in an interactive session, and a stream of data must not have. */
export const DATA_ONLY = [
  '-T',
  '-x',
  ...options({ RemoteCommand: 'none', ClearAllForwardings: 'yes', PermitLocalCommand: 'no' }),
];
/** A dead link is given up within 20 s. Compression keeps a flood of output from delaying the echo of keys. */
export const STEADY = options({ ServerAliveInterval: '5', ServerAliveCountMax: '3', Compression: 'yes' });

export function options(values: Record<string, string>): string[] {
  return Object.entries(values).flatMap(([name, value]) => ['-o', `${name}=${value}`]);
}

export interface Destination {
  readonly host: string;
  readonly env: NodeJS.ProcessEnv;
  /** ssh asks its questions at this process's terminal. Otherwise it is kept away from any. */
  readonly hasTerminal: boolean;
}

export class Ssh {
  readonly process: ChildProcessWithoutNullStreams;
  /** Its exit status, once all that it said has been read. */
  readonly ended: Promise<number>;
  readonly #isGroup: boolean;
  #said = '';

  /** `script` runs in the far side's `sh`. It passes through the user's login shell in quotes, so it may hold none. */
  constructor({ host, env, hasTerminal }: Destination, flags: readonly string[], script?: string) {
    if (!isHostName(host)) throw new Refusal('invalid_request', `"${host}" is not a host. ${HOST_NAME_RULE}`);
    const args = [...flags, '--', host, ...(script ? [`sh -c '${script}'`] : [])];
    this.#isGroup = !hasTerminal;
    // As git does with GIT_SSH_COMMAND: a shell reads the variable, and the arguments stay out of its sight.
    this.process = spawn('/bin/sh', ['-c', `${env.INTERLOCK_SSH || 'ssh'} "$@"`, 'sh', ...args], {
      env,
      detached: this.#isGroup,
    });
    const { stdin, stderr } = this.process;
    stdin.on('error', () => {});
    stderr.setEncoding('utf8').on('data', (text: string) => {
      this.#said = (this.#said + text).slice(-MOST_KEPT);
    });
    this.ended = new Promise((ended) => {
      this.process.on('error', () => ended(SSH_FAILED)).on('close', (status) => ended(status ?? SSH_FAILED));
    });
  }

  /** The last that it wrote to standard error, made safe to show. */
  get said(): string {
    return stripVTControlCharacters(this.#said)
      .replace(/[^\P{Cc}\n]|\p{Bidi_Control}/gu, '')
      .trim();
  }

  /** A shared connection can hold the pipes open after ssh has gone, so they are closed from here. */
  end(): void {
    const { pid, exitCode, signalCode, stdin, stdout, stderr } = this.process;
    if (pid && exitCode === null && signalCode === null) orElse(() => process.kill(this.#isGroup ? -pid : pid), false);
    for (const pipe of [stdin, stdout, stderr]) pipe.destroy();
  }
}
