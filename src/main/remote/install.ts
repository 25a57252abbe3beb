/**
 * Puts this very Interlock on another machine, in the user's home. It goes without Electron, and runs on plain Node. All of
 * it is sent from here, so the host needs no network, no npm and no compiler.
 */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cp, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { Refusal } from '../../shared/refusal.ts';
import { isOlder, OLDEST_NODE, RELEASE } from '../../shared/release.ts';
import { DESCRIBE_SYSTEM, interlockThere, linkThrough, readSystem, UNPACK } from './far-side.ts';
import type { Hello } from './link.ts';
import { fetchNode } from './node-release.ts';
import type { Tunnel } from './tunnel.ts';

/** From the words of `uname` to Node's. The build has native modules for each pair. */
const KERNELS: Record<string, string> = { Linux: 'linux', Darwin: 'darwin' };
const MACHINES: Record<string, string> = { x86_64: 'x64', aarch64: 'arm64', arm64: 'arm64' };

const FOR_EVERY_SYSTEM = [
  'bin',
  'out/main',
  'resources',
  'package.json',
  'node_modules/koffi',
  'node_modules/node-pty/package.json',
  'node_modules/node-pty/lib',
];
/** Of what a host prints, in pieces of up to 64 KiB. */
const MOST_PIECES = 256;

/** Why an install would be the wrong cure for a far core that is of another release. Null if it is the right one. */
export function whyNotToInstall(host: string, { version, core }: Hello): string | null {
  if (isOlder(RELEASE.version, version)) {
    return `${host} has Interlock ${version}, and this is ${RELEASE.version}. Upgrade Interlock on this machine.`;
  }
  return core === 'window'
    ? `The app is open on ${host}, and is of another release. Upgrade it there and run \`interlock restart\`, or quit it and choose “Keep them running”.`
    : null;
}

/** For a caller that has no link yet. A host on which no core answers is fit for an install. */
export async function refuseIfUnfit(tunnel: Tunnel): Promise<void> {
  const found = await linkThrough(tunnel.run(interlockThere('attach --stdio')), tunnel.host).catch(() => null);
  found?.link.close();
  const obstacle = found && found.hello.build !== RELEASE.build && whyNotToInstall(tunnel.host, found.hello);
  if (obstacle) throw new Refusal('conflict', obstacle);
}

export interface Installing {
  /** The folder that holds this Interlock's `bin`, `out` and `resources`. */
  readonly appRoot: string;
  readonly env: NodeJS.ProcessEnv;
  /** Hears each step as it begins. */
  report(step: string): void;
}

/** A core that runs there hands its panes to the new one. Throws a refusal that says what to do instead. */
export async function install(tunnel: Tunnel, { appRoot, env, report }: Installing): Promise<void> {
  const { host } = tunnel;
  report(`Looking at ${host}.`);
  const { platform, hasNode } = await examine(tunnel);
  const folder = await mkdtemp(join(tmpdir(), 'interlock-install-'));
  try {
    await gather(appRoot, platform, folder);
    if (!hasNode) {
      report(`Downloading Node ${process.versions.node} for ${host}.`);
      const { name, archive } = await fetchNode(host, platform, env, tunnel.closed);
      await Promise.all([writeFile(join(folder, 'node.tar.gz'), archive), writeFile(join(folder, 'node.name'), name)]);
    }
    report(`Sending Interlock ${RELEASE.version} to ${host}.`);
    await send(tunnel, folder);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function examine(tunnel: Tunnel): Promise<{ platform: string; hasNode: boolean }> {
  const ssh = tunnel.run(DESCRIBE_SYSTEM);
  const { kernel, machine, node } = readSystem(await text(ssh.process.stdout.take(MOST_PIECES)).catch(() => ''));
  tunnel.closed.throwIfAborted();
  if (Object.hasOwn(KERNELS, kernel) && Object.hasOwn(MACHINES, machine)) {
    return {
      platform: `${KERNELS[kernel]}-${MACHINES[machine]}`,
      hasNode: node !== undefined && !isOlder(node, OLDEST_NODE),
    };
  }
  const system = kernel ? `is ${kernel} on ${machine}` : 'did not say what system it is';
  throw new Refusal('conflict', `${tunnel.host} ${system}. Interlock runs on Linux and macOS, on x64 and arm64.`);
}

async function gather(appRoot: string, platform: string, into: string): Promise<void> {
  const copy = (from: string, to = from): Promise<void> =>
    cp(join(appRoot, from), join(into, to), { recursive: true }).catch((error: Error) => {
      throw new Refusal('unavailable', `This install of Interlock is not whole: ${error.message}`);
    });
  for (const part of FOR_EVERY_SYSTEM) await copy(part);
  await copy(`out/prebuilds/koffi-${platform}`, `node_modules/@koromix/koffi-${platform}`);
  await copy(`out/prebuilds/node-pty-${platform}`, `node_modules/node-pty/prebuilds/${platform}`);
}

async function send(tunnel: Tunnel, folder: string): Promise<void> {
  const ssh = tunnel.run(UNPACK);
  // macOS's tar would add a file of attributes beside each of ours.
  const env = { ...process.env, COPYFILE_DISABLE: '1' };
  const tar = spawn('tar', ['-czf', '-', '-C', folder, '.'], { env, stdio: ['ignore', 'pipe', 'ignore'] });
  tar.stdout.pipe(ssh.process.stdin);
  ssh.process.stdout.resume();
  try {
    await once(tar, 'spawn');
    if ((await ssh.ended) === 0) return;
  } finally {
    tar.kill();
    ssh.end();
  }
  tunnel.closed.throwIfAborted();
  throw new Refusal('unavailable', `Interlock was not installed on ${tunnel.host}. ${ssh.said}`);
}
