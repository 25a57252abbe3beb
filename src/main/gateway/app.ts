/** The table of operations as an HTTP application. Importing this loads Node's fetch classes, which is slow. */
import type { RequestListener } from 'node:http';
import { getRequestListener, type HttpBindings } from '@hono/node-server';
import { type Context, Hono, type MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { Refusal } from '../../shared/refusal.ts';
import type { Registry } from '../agents/registry.ts';
import type { Api } from '../api/api.ts';
import type { Caller } from '../rights/caller.ts';
import { requireAccess, requireNoBrowser } from '../rights/rules.ts';
import { nextSlice } from '../store/slices.ts';
import { hasHungUp } from '../terminal/kernel.ts';
import type { Arrivals } from './arrivals.ts';
import { errorResponse } from './errors.ts';
import { identify } from './identify.ts';
import { jsonReply } from './json-reply.ts';
import { openApiDocument } from './openapi.ts';
import { BY_NAME, type Route, routesOf, takesBody } from './routes.ts';

/** Room for the largest prompt with every character escaped. */
const MAX_BODY_BYTES = 8 * 1024 * 1024;
/** A longer body is decoded, parsed and acted on in a slice each. */
const LONG_BODY_BYTES = 2 * 1024 * 1024;
/** The reply of an operation that has nothing else to say. */
const DONE = { status: 'ok' };

type Identified = { Bindings: HttpBindings; Variables: { caller: Caller } };

export function createListener(api: Api, agents: Registry, operatorToken: string, arrivals: Arrivals): RequestListener {
  const app = new Hono<Identified>();
  app.onError((error) => errorResponse(error));
  app.notFound(({ req }) => errorResponse(new Refusal('not_found', `There is no route ${req.method} ${req.path}.`)));

  app.use((http, next) => {
    requireNoBrowser(http.req.raw.headers);
    return next();
  });
  app.get('/health', (http) => http.json(DONE));
  app.use(async (http, next) => {
    const isOurOwn = /^\/v1\/(?:hooks|shell)\//.test(http.req.path);
    http.set(
      'caller',
      await identify(http.req.raw.headers, http.env.incoming.socket, operatorToken, agents, { isOurOwn }),
    );
    return next();
  });

  app.get('/v1/openapi.json', (http) => http.json(openApiDocument(api.table)));
  const routes = routesOf(api.table);
  const limitedAsItsRoute: MiddlewareHandler = (http, next) => {
    const { maxBodyBytes } = routes.find(({ name }) => name === http.req.param('name')) ?? {};
    return limited({ maxBodyBytes })(http, next);
  };
  app.post(BY_NAME, limitedAsItsRoute, async (http) => {
    const call = { caller: http.get('caller'), signal: http.req.raw.signal };
    const input = await bodyOf(http);
    requireCallerPresent(http);
    return jsonReply(http, (await api.call(http.req.param('name'), input, call)) ?? DONE);
  });
  for (const route of routes) {
    app.on(route.method, route.path, limited(route), (http) => respond(route, http, api, agents, arrivals));
  }
  return getRequestListener(app.fetch);
}

function limited({
  maxBodyBytes: maxSize = MAX_BODY_BYTES,
  readsAnySize,
  errorFields,
}: Partial<Route> = {}): MiddlewareHandler {
  if (readsAnySize) return (_, next) => next();
  const tooLarge = new Refusal('too_large', `The body is over the limit of ${maxSize} bytes.`);
  return bodyLimit({ maxSize, onError: () => errorResponse(tooLarge, errorFields?.(null)) });
}

async function respond(
  route: Route,
  http: Context<Identified>,
  api: Api,
  agents: Registry,
  arrivals: Arrivals,
): Promise<Response> {
  const { name, entry, read, write } = route;
  const caller = http.get('caller');
  let sent: object | undefined;
  try {
    // A caller without the right hears that first, whatever else is wrong with its request.
    requireAccess(caller, entry.access);
    sent = await (read?.(http.req.raw) ?? (takesBody(route) ? bodyOf(http) : http.req.query()));
    const agent = route.impliesAgent && { agent: http.req.header('interlock-agent') ?? impliedAgent(caller, agents) };
    const input = { ...sent, ...http.req.param(), ...agent };
    if (entry.access !== 'pane') requireCallerPresent(http);
    if ('open' in entry) return serverSentEvents(api, name, input, caller);
    arrivals.called(http.env.incoming);
    const reply = await api.call(name, input, { caller, signal: http.req.raw.signal });
    return write ? http.text(write(reply)) : jsonReply(http, reply ?? DONE, route.status);
  } catch (error) {
    return errorResponse(error, route.errorFields?.(sent));
  }
}

/**
 * A request can wait a long time for the next core. Its caller may have given up, and made it again since. And with no
 * process behind it, an agent's call would pass for the operator's.
 */
function requireCallerPresent({ env }: Context<Identified>): void {
  if (hasHungUp(env.incoming.socket)) throw new Refusal('unavailable', 'The caller has hung up.');
}

async function bodyOf(http: Context): Promise<object> {
  const bytes = await http.req.arrayBuffer();
  const isLong = bytes.byteLength > LONG_BODY_BYTES;
  let body: unknown;
  try {
    if (isLong) await nextSlice();
    // Hono's own decoding would put U+FFFD in the place of what is not UTF-8, and the prompt would go on.
    const text = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
    if (isLong) await nextSlice();
    body = JSON.parse(text || '{}');
    if (isLong) await nextSlice();
  } catch (error) {
    throw new Refusal('invalid_request', `The body is not JSON: ${(error as Error).message}`);
  }
  if (typeof body === 'object' && body !== null && !Array.isArray(body)) return body;
  throw new Refusal('invalid_request', 'The body must be a JSON object.');
}

function impliedAgent(caller: Caller, agents: Registry): string {
  if (caller.role === 'pane') return caller.paneId;
  const [only, ...others] = agents.list();
  if (only && others.length === 0) return only.id;
  if (!only) throw new Refusal('no_such_agent', 'No agent is open.');
  throw new Refusal(
    'invalid_request',
    'Several agents are open. Name one in the path, or in the Interlock-Agent header.',
  );
}

/** An item counts as taken once the response has room for more. Its `id`, if it has one, is the event's. */
function serverSentEvents(api: Api, name: string, input: object, caller: Caller): Response {
  const ending = new AbortController();
  let taken: (() => void) | undefined;
  const body = new ReadableStream<Uint8Array>({
    start(stream): void {
      stream.enqueue(Buffer.from(': connected\n\n'));
      const send = (item: unknown, whenTaken?: () => void): void => {
        const { id } = item as { id?: number };
        taken = whenTaken;
        stream.enqueue(Buffer.from(`${id === undefined ? '' : `id: ${id}\n`}data: ${JSON.stringify(item)}\n\n`));
      };
      try {
        api.follow(name, input, send, { caller, signal: ending.signal });
      } catch (error) {
        ending.abort();
        throw error;
      }
    },
    pull(): void {
      const waiting = taken;
      taken = undefined;
      waiting?.();
    },
    cancel: () => ending.abort(),
  });
  return new Response(body, { headers: { 'content-type': 'text/event-stream', 'cache-control': 'no-cache' } });
}
