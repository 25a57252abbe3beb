/** The system packages, on Debian and its relatives. Other systems are left as they are. */
import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { mustRun, say } from '../shell.mjs';

/** Text, and emoji such as the one that marks a prompt in Kimi Code. */
const FONTS = ['fonts-dejavu-core', 'fonts-noto-color-emoji'];
/** Electron's libraries, fonts, and curl, by which an agent typed into a shell asks to be tracked. */
export const TO_RUN = ['libgtk-3-0', 'libnss3', 'libasound2', 'libgbm1', 'libnotify4', ...FONTS, 'curl'];
/** The tests run the SSH server through a pipe. While this file exists, Debian starts none on the network. */
const NO_SSH_SERVICE = '/etc/ssh/sshd_not_to_be_run';
/**
 * A display, a notification daemon, `ip` for a network with loopback only, shells and programs to run in panes,
 * `jq` for the examples in the docs, `zip`, what Claude Code's sandbox runs on, and an SSH server.
 */
const TO_TEST =
  'xvfb xauth dbus-x11 dunst iproute2 zsh fish tmux vim-tiny less htop jq zip bubblewrap socat openssh-server'.split(
    ' ',
  );

export async function installDebianPackages({ tests }) {
  const installed = installedNames();
  if (!installed) return;
  const missing = [...TO_RUN, ...(tests ? TO_TEST : [])].filter((name) => !installed.has(name));
  if (missing.length === 0) return;
  const addsServer = missing.includes('openssh-server');
  if (process.getuid() !== 0) {
    const first = addsServer ? `sudo install -D /dev/null ${NO_SSH_SERVICE}\n  ` : '';
    say(
      `Some system packages are missing. Install them with:\n\n  ${first}sudo apt-get install ${spell(missing).join(' ')}\n`,
    );
    return;
  }
  if (addsServer) {
    say(`Writing ${NO_SSH_SERVICE}, so that no SSH server listens on the network`);
    mkdirSync(dirname(NO_SSH_SERVICE), { recursive: true });
    writeFileSync(NO_SSH_SERVICE, '');
  }
  say(`Installing system packages: ${missing.join(' ')}`);
  await mustRun('apt-get', ['update', '-qq']);
  await mustRun('apt-get', ['install', '-y', '-qq', '--no-install-recommends', ...spell(missing)], {
    DEBIAN_FRONTEND: 'noninteractive',
  });
}

/** The installed packages and the names that they provide, or null where there is no dpkg. */
function installedNames() {
  const format = ['db:Status-Status', 'Package', 'Provides'].map((field) => `\${${field}}`).join(' ');
  const { status, stdout } = spawnSync('dpkg-query', ['-W', '-f', `${format}\n`], { encoding: 'utf8' });
  if (status !== 0) return null;
  const rows = stdout.split('\n').filter((row) => row.startsWith('installed '));
  return new Set(rows.flatMap((row) => row.split(/[ ,]+/)));
}

/** Debian 13 and Ubuntu 24.04 renamed some libraries with a `t64` suffix. */
function spell(names) {
  return names.map((name) => (spawnSync('apt-cache', ['show', `${name}t64`]).status === 0 ? `${name}t64` : name));
}
