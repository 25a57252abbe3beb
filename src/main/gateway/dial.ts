/** Opening a lasting connection to the core that has a data folder. `connections.ts` is the core's end. */
import type { Socket } from 'node:net';
import { orElse } from '../terminal/or-else.ts';
import { readAddress } from './address.ts';

export const PROTOCOL = 'interlock';

/** A window's calls can go on to its hosts, and events name it as their sender. */
export type Dialler = 'window' | 'script';

export function connectionPath(as: Dialler): string {
  return `/v1/connection?as=${as}`;
}

/** `absent` covers a core that is going, and a stranger at the port of one that lost its power. */
export function dial(dataDir: string, as: Dialler): Promise<Socket | 'absent' | 'too_old'> {
  const address = orElse(() => readAddress(dataDir), null);
  if (!address) return Promise.resolve('absent');
  const { request } = process.getBuiltinModule('node:http');
  const headers = { authorization: `Bearer ${address.token}`, connection: 'upgrade', upgrade: PROTOCOL };
  return new Promise((found) => {
    request(address.url + connectionPath(as), { headers, agent: false })
      .on('upgrade', (_response, socket, early) => {
        socket.setNoDelay().unshift(early);
        found(socket);
      })
      .on('response', (response) => {
        const isInterlock = response.statusCode === 404 && response.headers['content-type']?.includes('json');
        response.destroy();
        found(isInterlock ? 'too_old' : 'absent');
      })
      .on('error', () => found('absent'))
      .end();
  });
}
