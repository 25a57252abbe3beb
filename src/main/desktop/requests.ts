/** The door between the page and the main process: who is asking, and is the request well formed? */
import type { BrowserWindow } from 'electron';
import { z } from 'zod';
import { type CheckedRequest, type Outcome, REQUESTS, type Reply, type RequestName } from '../../shared/ipc.ts';
import { Refusal } from '../../shared/refusal.ts';

export type Handlers = {
  [Name in RequestName]: (request: CheckedRequest<Name>, window: BrowserWindow) => Reply<Name> | Promise<Reply<Name>>;
};

/** Those for the requests whose names begin with these words. */
export type HandlersOf<Subject extends string> = Pick<Handlers, RequestName & `${Subject}.${string}`>;

/** Serves this window's page alone, for as long as it lasts. */
export function serveRequests(window: BrowserWindow, handlers: Handlers): void {
  const page = window.webContents;
  for (const name of Object.keys(REQUESTS) as RequestName[]) {
    page.ipc.handle(name, (event, request) =>
      outcomeOf(() => {
        if (event.senderFrame !== page.mainFrame) throw new Refusal('forbidden', 'Only the window itself may ask.');
        return handle(handlers, name, request, window);
      }),
    );
  }
}

function handle<Name extends RequestName>(
  handlers: Handlers,
  name: Name,
  request: unknown,
  window: BrowserWindow,
): unknown {
  const checked = REQUESTS[name].safeParse(request);
  if (!checked.success) throw new Refusal('invalid_request', z.prettifyError(checked.error));
  return handlers[name](checked.data as CheckedRequest<Name>, window);
}

async function outcomeOf(work: () => unknown): Promise<Outcome<unknown>> {
  try {
    return { ok: true, value: await work() };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { ok: false, code: error.code, message: error.message, details: error.details };
  }
}
