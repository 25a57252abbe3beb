/** The routes as Node's server calls them. Importing this loads Node's fetch classes, which is slow. */
import type { RequestListener } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import type { Services } from '../orchestration/services.ts';
import { createApp } from './app.ts';

export function createListener(services: Services, operatorToken: string): RequestListener {
  return getRequestListener(createApp(services, operatorToken).fetch);
}
