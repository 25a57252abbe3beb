import type { Route } from '../route.ts';
import { agentRoutes } from './agents.ts';
import { decisionRoutes } from './decisions.ts';
import { eventRoutes } from './events.ts';
import { hookRoutes } from './hooks.ts';
import { promptRoutes } from './prompts.ts';
import { requestRoutes } from './requests.ts';
import { shellRoutes } from './shell.ts';

export const ROUTES: readonly Route[] = [
  ...agentRoutes,
  ...promptRoutes,
  ...requestRoutes,
  ...decisionRoutes,
  ...hookRoutes,
  ...shellRoutes,
  ...eventRoutes,
];
