import { test as base } from 'vitest';
import { type Gateway, startGateway } from './gateway.ts';
import { type StandIn, startStandIn } from './stand-in.ts';

/**
 * Gives a test its own gateway, and a stand-in agent that is ready for a prompt. Tests mostly wait, so they overlap, and
 * Vitest's global `expect.poll` and `onTestFinished` cannot tell which of them is calling.
 */
export const test = base.extend<{ gateway: Gateway; agent: StandIn }>({
  gateway: async ({ task: _task }, use) => {
    const gateway = await startGateway();
    await use(gateway);
    await gateway.stop();
  },
  agent: async ({ gateway }, use) => use(await startStandIn(gateway)),
}).concurrent;
