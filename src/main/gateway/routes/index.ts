import { openApiDocument } from '../openapi.ts';
import { type Route, route } from '../route.ts';
import { agentRoutes } from './agents.ts';
import { decisionRoutes } from './decisions.ts';
import { eventRoutes } from './events.ts';
import { hookRoutes } from './hooks.ts';
import { mailRoutes } from './mail.ts';
import { promptRoutes } from './prompts.ts';
import { recipeRoutes } from './recipes.ts';
import { reminderRoutes } from './reminders.ts';
import { requestRoutes } from './requests.ts';
import { shellRoutes } from './shell.ts';
import { taskRoutes } from './tasks.ts';
import { waitRoutes } from './waits.ts';

export const ROUTES: readonly Route[] = [
  ...agentRoutes,
  ...promptRoutes,
  ...requestRoutes,
  ...reminderRoutes,
  ...mailRoutes,
  ...taskRoutes,
  ...recipeRoutes,
  ...waitRoutes,
  ...decisionRoutes,
  ...hookRoutes,
  ...shellRoutes,
  ...eventRoutes,
  route({
    method: 'GET',
    path: '/v1/openapi.json',
    summary: 'This document',
    access: 'any',
    handle: () => openApiDocument(ROUTES),
  }),
];
