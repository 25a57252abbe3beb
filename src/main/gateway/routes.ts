/** The HTTP routes that a table's entries ask for. */
import { z } from 'zod';
import type { Entry, Http } from '../api/operation.ts';

/** Every operation, with a route of its own or not, can be called here by its name, with its whole input as the body. */
export const BY_NAME = '/v1/operations/:name';

const AGENT_PART = '/agents/:agent/';

export interface Route extends Omit<Http<unknown>, 'routes'> {
  readonly name: string;
  readonly entry: Entry;
  readonly method: string;
  readonly path: string;
  /** The path leaves its agent out, which then comes from a header or the caller. */
  readonly impliesAgent: boolean;
}

/** Whether the input has more to it than the path gives. */
export function takesBody({ method, path, impliesAgent, entry: { input } }: Route): boolean {
  const isInPath = (field: string): boolean =>
    path.split('/').includes(`:${field}`) || (impliesAgent && field === 'agent');
  return method !== 'GET' && !(input instanceof z.ZodObject && Object.keys(input.shape).every(isInPath));
}

export function routesOf(table: Record<string, Entry>): Route[] {
  return Object.entries(table).flatMap(([name, entry]) => {
    const { routes = [], ...http } = typeof entry.http === 'string' ? { routes: [entry.http] } : (entry.http ?? {});
    return routes.flatMap((text) => {
      const [method = '', path = ''] = text.split(' ');
      const route = { ...http, name, entry, method, path, impliesAgent: false };
      if (!path.includes(AGENT_PART)) return route;
      return [route, { ...route, path: path.replace(AGENT_PART, '/'), impliesAgent: true }];
    });
  });
}
