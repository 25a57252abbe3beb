/** Ending the core, and giving its panes to another. */
import { z } from 'zod';
import { CoreView } from '../../../shared/core.ts';
import { Refusal } from '../../../shared/refusal.ts';
import { Nothing, using } from '../operation.ts';

/** The process around a core. Each call returns before the core goes. */
export interface CoreHost {
  describe(): Promise<CoreView>;
  stop(): void;
  /** Gives the id of the process that is to take over. */
  restart(cli?: readonly string[]): Promise<number>;
  handOverTo(pid: number): Promise<void>;
  /** A background core stays until the signal, even with no panes. Gives its kind, or null if it is stopping. */
  attend(until: AbortSignal): CoreView['kind'] | null;
}

const { operation } = using<{ host: CoreHost | undefined }>();

export const CORE = {
  'core.get': operation({
    summary: 'Say which processes run Interlock',
    access: 'any',
    http: 'GET /v1/core',
    input: Nothing,
    output: CoreView,
    handle: ({ host }) => required(host).describe(),
  }),
  'core.stop': operation({
    summary: 'End every pane, the keeper and the core. The reply comes first',
    access: 'operator',
    http: 'POST /v1/core/stop',
    input: Nothing,
    output: CoreView,
    handle: async ({ host }) => {
      const view = await required(host).describe();
      required(host).stop();
      return view;
    },
  }),
  'core.restart': operation({
    summary: 'Start a fresh core to take over the panes. `GET /v1/core` then shows its id, or why it failed',
    access: 'operator',
    http: 'POST /v1/core/restart',
    input: z.object({
      cli: z.array(z.string()).min(1).optional().describe('How to run the new version, if it is installed elsewhere'),
    }),
    output: z.object({ pid: z.int() }),
    handle: async ({ host }, { cli }) => ({ pid: await required(host).restart(cli) }),
  }),
  'core.hand_over': operation({
    summary: 'Free the data folder for the core that is starting in this process. Only a background core agrees',
    access: 'operator',
    input: z.object({ pid: z.int().positive() }),
    handle: ({ host }, { pid }) => required(host).handOverTo(pid),
  }),
};

function required(host: CoreHost | undefined): CoreHost {
  if (!host) throw new Refusal('conflict', 'This core is part of another program, which starts and stops it.');
  return host;
}
