/** The two ends of a connection, joined in either order. */
import { type AnyTable, Connection } from '../../shared/connection.ts';
import type { Caller } from '../rights/caller.ts';
import type { Service } from './operation.ts';
import { Session } from './session.ts';

/** Passes calls on to a core in another process. A paced stream keeps the pace of the last caller. */
export function relay(connection: Connection<AnyTable>): Service {
  return {
    call: (name, input, { signal }) => connection.call(name, input, signal),
    follow: (name, input, send, { signal }) =>
      connection.follow(
        name,
        input,
        (item, isPaced) => {
          const { promise, resolve } = Promise.withResolvers<void>();
          send(item, isPaced ? resolve : undefined);
          return promise;
        },
        signal,
      ),
  };
}

/** A typed connection to a service in this process, until the signal. */
export function connectTo<Table>(service: Service, caller: Caller, until: AbortSignal): Connection<Table> {
  const session = new Session(service, caller, (message) => connection.receive(message));
  const connection = new Connection<Table>((message) => until.aborted || session.receive(message));
  until.addEventListener('abort', () => session.close());
  return connection;
}
