/** A route is data: the server, the rights check and the validation all follow from it. */
import type { Context } from 'hono';
import type { z } from 'zod';
import type { Pane } from '../agents/pane.ts';
import type { Services } from '../orchestration/services.ts';
import type { Caller } from '../rights/caller.ts';
import type { SeatLimit } from './seats.ts';

export interface Call<Body> extends Services {
  readonly caller: Caller;
  readonly body: Body;
  readonly http: Context;
  param(name: string): string;
  /** The agent that the route is about. */
  pane(): Pane;
}

export interface Route<Body = unknown, Reply extends object = object> {
  readonly method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  /** One that starts with `/v1/agents/:agent/` is also served without that agent part. */
  readonly path: string;
  readonly summary: string;
  /** Which tokens may call it. */
  readonly access: 'any' | 'operator' | 'pane';
  readonly body?: z.ZodType<Body>;
  /** For the OpenAPI document. The compiler holds `handle` to it. */
  readonly reply?: z.ZodType<Reply>;
  readonly maxBodyBytes?: number;
  /** For a call that stays open: how many may at once. */
  readonly seats?: SeatLimit;
  readonly status?: 200 | 201;
  /** Fields that its errors carry beside the usual ones, from the body as it was sent. */
  errorFields?(sent: unknown): object;
  handle(call: Call<Body>): NoInfer<Reply | Promise<Reply>>;
}

/** Infers the types of the body and the reply from their schemas. */
export function route<Body, Reply extends object>(definition: Route<Body, Reply>): Route {
  return definition;
}

export function pathsOf({ path }: Route): string[] {
  return [...new Set([path, path.replace('/agents/:agent/', '/')])];
}
