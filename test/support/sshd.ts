/** Another machine: a real sshd with a scratch home, behind a link that a test can delay, stall or cut. */
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { quoteForSh } from '../../src/shared/shell-words.ts';

interface Options {
  /** What `interlock` runs there. With none, it is not installed. */
  command?: string[];
  /** More variables for all that runs there. */
  env?: Record<string, string | undefined>;
  home?: string;
  /** The SSH config has these names for it. */
  names?: string[];
  passphrase?: string;
  /** Its key is in known_hosts. */
  isKnown?: boolean;
}

export type FarMachine = Awaited<ReturnType<typeof startFarMachine>>;

export async function startFarMachine(options: Options) {
  const { command, env = {}, names = ['box'], passphrase = '', isKnown = true } = options;
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'interlock-far-')));
  const home = options.home ?? join(folder, 'home');
  const [bin, dataDir] = [join(folder, 'bin'), join(home, 'data')];
  for (const each of [home, bin]) mkdirSync(each, { recursive: true });
  const put = (name: string, lines: string[]) => {
    writeFileSync(join(folder, name), `${lines.join('\n')}\n`, { mode: name.startsWith('bin/') ? 0o755 : 0o600 });
    return join(folder, name);
  };
  const install = (program: string[]) =>
    put('bin/interlock', ['#!/bin/sh', `exec ${program.map(quoteForSh).join(' ')} "$@"`]);
  if (command) install(command);

  for (const [key, secret] of Object.entries({ host_key: '', user_key: passphrase })) {
    execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', secret, '-f', join(folder, key)]);
  }
  const { prefix, user } = asSshdNeeds();
  const variables = { ...env, HOME: home, INTERLOCK_DATA_DIR: dataDir, PATH: `${bin}:${env.PATH ?? '/usr/bin:/bin'}` };
  const serverConfig = put('sshd_config', [
    `HostKey ${folder}/host_key`,
    `AuthorizedKeysFile ${folder}/user_key.pub`,
    'StrictModes no',
    'PermitUserRC no',
    'PasswordAuthentication no',
    'KbdInteractiveAuthentication no',
    // Without PAM, an account that has no password counts as locked. Only root can tell.
    `UsePAM ${user === 'root' ? 'yes' : 'no'}`,
    `SetEnv ${Object.entries(variables)
      .flatMap(([name, value]) => (value === undefined ? [] : `"${name}=${value}"`))
      .join(' ')}`,
  ]);
  const link = await startLink([...prefix, '/usr/sbin/sshd', '-i', '-f', serverConfig]);
  const knownHosts = put('known_hosts', isKnown ? [`far ${readFileSync(`${folder}/host_key.pub`, 'utf8')}`] : []);
  const config = put('config', [
    `Host ${names.join(' ')}`,
    '  HostName 127.0.0.1',
    `  Port ${link.port}`,
    `  User ${user}`,
    '  HostKeyAlias far',
    `  IdentityFile ${folder}/user_key`,
    '  IdentitiesOnly yes',
    '  IdentityAgent none',
    `  UserKnownHostsFile ${knownHosts}`,
    // The default exchange takes a tenth of a second longer.
    '  KexAlgorithms curve25519-sha256',
  ]);

  async function stop() {
    link.close();
    const installed = [join(home, '.local/share/interlock-server/current/bin/interlock'), join(bin, 'interlock')];
    const program = existsSync(join(dataDir, 'gateway.json')) && installed.find(existsSync);
    if (program) await once(spawn(program, ['stop'], { env: variables, stdio: 'ignore' }), 'exit');
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }
  return { home, dataDir, bin, config, knownHosts, link, install, stop, env: { INTERLOCK_SSH: `ssh -F ${config}` } };
}

/** sshd takes root for the real thing, so a user who is root only in a namespace becomes themselves again for it. */
function asSshdNeeds() {
  if (process.getuid() !== 0) return { prefix: [], user: userInfo().username };
  const outside = readFileSync('/proc/self/uid_map', 'utf8').trim().split(/\s+/)[1];
  if (outside === '0') mkdirSync('/run/sshd', { recursive: true });
  const user = spawnSync('id', ['-nu', outside], { encoding: 'utf8' }).stdout.trim();
  return { prefix: outside === '0' ? [] : ['unshare', `--map-user=${outside}`], user };
}

/** Starts the server anew for each connection to a loopback port. */
async function startLink([program, ...args]: string[]) {
  const cuts = new Set<() => void>();
  let stalled: (() => void)[] | null = null;
  const link = {
    port: 0,
    /** Added to each round trip. */
    delayMs: 0,
    /** Each way, for each connection. */
    bytesPerMs: Infinity,
    isUp: true,
    connections: 0,
    /** Breaks every connection at once, and drops what was on its way. */
    cut() {
      for (const end of cuts) end();
    },
    /** Carries nothing until the returned function is called, and then all that has waited, as TCP would. */
    stall() {
      stalled = [];
      return () => {
        const waiting = stalled;
        stalled = null;
        for (const deliver of waiting) deliver();
      };
    },
    close() {
      server.close();
      link.cut();
    },
  };

  function carry(from: Readable, to: Writable) {
    const line: { at: number; deliver(): void }[] = [];
    let freeAt = 0;
    const deliverDue = () => {
      while (line[0]?.at <= performance.now()) {
        const { deliver } = line.shift();
        if (stalled) stalled.push(deliver);
        else deliver();
      }
      if (line.length > 0) setTimeout(deliverDue, line[0].at - performance.now());
    };
    const send = (bytes: number, deliver: () => void) => {
      freeAt = Math.max(freeAt, performance.now()) + bytes / link.bytesPerMs;
      if (line.push({ at: freeAt + link.delayMs / 2, deliver }) === 1) deliverDue();
    };
    from.on('data', (bytes) => send(bytes.length, () => to.write(bytes))).on('close', () => send(0, () => to.end()));
    for (const stream of [from, to]) stream.on('error', () => {});
  }

  const server = createServer({ noDelay: true }, (socket) => {
    if (!link.isUp) return void socket.destroy();
    link.connections++;
    const sshd = spawn(program, args, { stdio: ['pipe', 'pipe', 'ignore'], env: { PATH: '/usr/bin:/bin' } });
    const end = () => {
      for (const stream of [socket, sshd.stdin, sshd.stdout]) stream.destroy();
    };
    cuts.add(end);
    Promise.all([socket, sshd].map((each) => new Promise((closed) => each.on('close', closed)))).then(() =>
      cuts.delete(end),
    );
    carry(socket, sshd.stdin);
    carry(sshd.stdout, socket);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  link.port = server.address().port;
  return link;
}
