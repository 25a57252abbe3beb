/** The command by which an agent posts a hook. See resources/shell/post-hook. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { quoteForSh } from '../../shared/shell-words.ts';

export interface HookPost {
  readonly url: string;
  readonly token: string;
  /** Where to keep the request's head. It holds the token, which `ps` would show in an argument. */
  readonly headFile: string;
  readonly bash: string;
  readonly appRoot: string;
}

export function writeHookCommand({ url, token, headFile, bash, appRoot }: HookPost): string {
  const { host, hostname, port, pathname, search } = new URL(url);
  const head = [
    `POST ${pathname}${search} HTTP/1.1`,
    `Host: ${host}`,
    `Authorization: Bearer ${token}`,
    'Content-Type: application/json',
    'Connection: close',
  ];
  writeFileSync(headFile, `${head.join('\r\n')}\r\n`, { mode: 0o600 });
  // With -p, bash takes no start-up file, function or option from the environment.
  return [bash, '-p', join(appRoot, 'resources/shell/post-hook'), `${hostname}/${port}`, headFile]
    .map(quoteForSh)
    .join(' ');
}
