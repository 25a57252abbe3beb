/** The stand-in agent, in a pane of the window, for screens and hooks that the practice agent never gives. */
import { expect } from '@playwright/test';
import type { Gateway } from '../test/support/gateway.ts';
import { startStandIn } from '../test/support/stand-in.ts';
import type { Desktop } from './desktop.ts';

/** The window decides the pane's width. With wrapping off, this line fills any width exactly. */
const RULE = `\x1b[?7l${'─'.repeat(400)}\x1b[?7h`;

export async function openStandIn(desktop: Desktop, { hooks = true, cwd = undefined as string | undefined } = {}) {
  const name = 'stand-in';
  const pane = desktop.pane(name);
  const launch = async (spec: { cols: number }) => {
    expect((await desktop.call('POST', '/agents', { ...spec, cwd })).status).toBe(201);
    await expect.poll(async () => (await desktop.call('GET', `/agents/${name}/screen`)).body.cols).not.toBe(spec.cols);
    return { ready: () => expect(pane.status).toHaveText('Ready') };
  };
  // All that a stand-in needs of a gateway to start, draw and post hooks.
  const gateway = { home: desktop.folder, url: desktop.gateway.url, launch } as unknown as Gateway;
  return { pane, agent: await startStandIn(gateway, { name, hooks, rule: RULE }) };
}
