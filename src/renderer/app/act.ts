import type { Request, RequestName } from '../../shared/ipc.ts';
import { request } from './bridge.ts';
import { complain } from './toast.tsx';

/** For a change whose result shows by itself, so that only its refusal needs words. */
export function act<Name extends RequestName>(name: Name, body: Request<Name>): void {
  request(name, body).catch(complain);
}
