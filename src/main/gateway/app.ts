/** Turns the table of routes into an HTTP application. */
import type { HttpBindings } from '@hono/node-server';
import { type Context, Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { Refusal, validated } from '../../shared/refusal.ts';
import type { Pane } from '../agents/pane.ts';
import type { Registry } from '../agents/registry.ts';
import type { Services } from '../orchestration/services.ts';
import type { Caller } from '../rights/caller.ts';
import { authorise, identify, refuseBrowsers } from './access.ts';
import { errorResponse } from './errors.ts';
import { pathsOf, type Route } from './route.ts';
import { ROUTES } from './routes/index.ts';
import { Seats } from './seats.ts';

/** Room for the largest prompt with every character escaped. */
const MAX_BODY_BYTES = 8 * 1024 * 1024;

type Authenticated = { Bindings: HttpBindings; Variables: { caller: Caller } };

export function createApp(services: Services, operatorToken: string): Hono<Authenticated> {
  const app = new Hono<Authenticated>();
  app.onError((error) => errorResponse(error));
  app.notFound(({ req }) => errorResponse(new Refusal('not_found', `There is no route ${req.method} ${req.path}.`)));

  app.use((http, next) => {
    refuseBrowsers(http.req.raw.headers);
    return next();
  });
  app.get('/health', (http) => http.json({ status: 'ok' }));
  app.use(async (http, next) => {
    http.set('caller', await identify(http.req.raw.headers, http.env.incoming.socket, operatorToken, services.agents));
    return next();
  });

  const seats = new Seats();
  for (const route of ROUTES) {
    const maxSize = route.maxBodyBytes ?? MAX_BODY_BYTES;
    const tooLarge = new Refusal('too_large', `The body is over the limit of ${maxSize} bytes.`);
    const limit = bodyLimit({ maxSize, onError: () => errorResponse(tooLarge, route.errorFields?.(null)) });
    app.on(route.method, pathsOf(route), limit, (http) => respond(route, http, services, seats));
  }
  return app;
}

async function respond(
  route: Route,
  http: Context<Authenticated>,
  services: Services,
  seats: Seats,
): Promise<Response> {
  const caller = http.get('caller');
  let sent: unknown;
  try {
    authorise(route, caller);
    if (route.seats) seats.take(route.seats, http.env.outgoing);
    sent = route.body && (await jsonOf(http));
    const reply = await route.handle({
      ...services,
      caller,
      http,
      body: route.body && validated(route.body, sent),
      param: (name) => http.req.param(name) ?? '',
      pane: () => addressedPane(http.req.param('agent') ?? http.req.header('interlock-agent'), caller, services.agents),
    });
    return reply instanceof Response ? reply : http.json(reply, route.status ?? 200);
  } catch (error) {
    return errorResponse(error, route.errorFields?.(sent));
  }
}

async function jsonOf(http: Context): Promise<unknown> {
  const bytes = await http.req.arrayBuffer();
  try {
    // Hono's own decoding would put U+FFFD in the place of what is not UTF-8, and the prompt would go on.
    return JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes) || '{}');
  } catch (error) {
    throw new Refusal('invalid_request', `The body is not JSON: ${(error as Error).message}`);
  }
}

function addressedPane(named: string | undefined, caller: Caller, agents: Registry): Pane {
  if (named !== undefined) return agents.get(named);
  if (caller.role === 'pane') return agents.get(caller.paneId);
  const [only, ...others] = agents.list();
  if (only && others.length === 0) return only;
  if (!only) throw new Refusal('no_such_agent', 'No agent is open.');
  throw new Refusal(
    'invalid_request',
    'Several agents are open. Name one in the path, or in the Interlock-Agent header.',
  );
}
