/** The door between the page and the main process: who is asking, and is the request well formed? */
import type { WebContents } from 'electron';
import { z } from 'zod';
import { type CheckedRequest, type Outcome, REQUESTS, type Reply, type RequestName } from '../../shared/ipc.ts';
import { Refusal } from '../../shared/refusal.ts';

export type Handlers = {
  [Name in RequestName]: (request: CheckedRequest<Name>) => Reply<Name> | Promise<Reply<Name>>;
};

/** The handlers belong to this page alone, and go when it does. */
export function serveRequests(page: WebContents, handlers: Handlers): void {
  for (const name of Object.keys(REQUESTS) as RequestName[]) {
    page.ipc.handle(name, (event, request) =>
      outcomeOf(() => {
        if (event.senderFrame !== page.mainFrame) throw new Refusal('forbidden', 'Only the window itself may ask.');
        return handle(handlers, name, request);
      }),
    );
  }
}

function handle<Name extends RequestName>(handlers: Handlers, name: Name, request: unknown): unknown {
  const checked = REQUESTS[name].safeParse(request);
  if (!checked.success) throw new Refusal('invalid_request', z.prettifyError(checked.error));
  return handlers[name](checked.data as CheckedRequest<Name>);
}

async function outcomeOf(work: () => unknown): Promise<Outcome<unknown>> {
  try {
    return { ok: true, value: await work() };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { ok: false, code: error.code, message: error.message, details: error.details };
  }
}
