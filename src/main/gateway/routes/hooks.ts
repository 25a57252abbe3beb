import { type Route, route } from '../route.ts';

/** A payload holds a tool's whole input and output, and one that is refused goes around the fence. */
const MAX_PAYLOAD_BYTES = 64 * 1024 * 1024;

export const hookRoutes: Route[] = [
  route({
    method: 'POST',
    path: '/v1/hooks/:profile',
    summary: "Report one of the calling pane's own hooks; the reply is the hook's answer",
    access: 'pane',
    maxBodyBytes: MAX_PAYLOAD_BYTES,
    handle: async ({ agents, caller, param, http }) => {
      // The pane must hear of a payload that is not even JSON, since its hooks can then no longer be believed.
      const payload: unknown = await http.req.json().catch(() => null);
      const pane = agents.get(caller.role === 'pane' ? caller.paneId : '');
      return pane.hook(param('profile'), payload, http.req.raw.signal, http.req.query('run'));
    },
  }),
];
