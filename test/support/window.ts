/** What a window does with its core and its hosts, with no window. */
import { setTimeout as pause } from 'node:timers/promises';
import { connectTo } from '../../src/main/api/relay.ts';
import { WINDOW } from '../../src/main/rights/caller.ts';
import { EMPTY_DRAFT, isDelivered, isSafeToResend } from '../../src/shared/palette.ts';
import { startGateway, until } from './gateway.ts';
import type { FarMachine } from './sshd.ts';

export type Window = Awaited<ReturnType<typeof openWindow>>;

export async function openWindow(env: object, home?: string) {
  const gateway = await startGateway({ env, home });
  const open = new AbortController();
  const core = connectTo(gateway.core.router, WINDOW, open.signal);
  let hosts = [];
  await core.follow('hosts.follow', {}, (views) => {
    hosts = views;
  });
  const host = (name = 'box') => hosts.find((each) => each.name === name);
  const reaches = (state: string, name = 'box') =>
    until(() => host(name)?.state === state && host(name), 50_000).catch((cause) => {
      throw new Error(`${name} is not ${state}: ${JSON.stringify(host(name))}`, { cause });
    });

  return {
    gateway,
    core,
    host,
    reaches,
    async connect(name = 'box') {
      await core.call('hosts.connect', { host: name });
      return reaches('connected', name);
    },
    async collect(name: string, input = {}) {
      const items = [];
      await core.follow(name, input, (item) => items.push(item));
      return items;
    },
    view: async (id: string) =>
      (await core.call(`${id.split(':')[0]}:agents.list`, {})).agents.find((agent) => agent.id === id),
    async close() {
      open.abort();
      await gateway.stop();
    },
  };
}

/**
 * Sends prompts from the palette while the link is cut at random moments, as a user who sends again whenever the palette
 * says that this is safe. Gives the prompts. The pauses are the experiment.
 */
export async function sendThroughCuts(window: Window, far: FarMachine, agent: string, cuts: number) {
  const { core } = window;
  let seed = 17;
  const random = () => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed / 2_147_483_647;
  };
  const prompts: string[] = [];
  let cutOff = 0;
  for (let left = cuts; left > 0; ) {
    prompts.push(`prompt-${prompts.length}.`);
    let draft = { ...EMPTY_DRAFT, text: prompts.at(-1), recipients: [agent] };
    for (let isFirst = true; ; isFirst = false) {
      // The backing off would take minutes, so the user presses "Try now".
      if (window.host().state === 'unreachable') await core.call('hosts.connect', { host: 'box' });
      const { link } = await window.reaches('connected');
      const mode = isFirst && random() < 0.5 ? 'ready_only' : 'queue';
      let isAnswered = false;
      const sending = core.call('palette.send', { draft, mode }).finally(() => {
        isAnswered = true;
      });
      if (left > 0 && (isFirst || random() < 0.3)) {
        await pause(random() * 1.3 * far.link.delayMs);
        cutOff += Number(!isAnswered);
        far.link.cut();
        left--;
        await until(() => window.host().link !== link);
        // Now and then the user gives up on the host, which leaves the prompt in doubt.
        await core.call(random() < 0.3 ? 'hosts.disconnect' : 'hosts.connect', { host: 'box' });
        if (window.host().state === 'disconnected') await sending.then(() => window.connect());
      }
      const [receipt] = (await sending).receipts;
      if (isDelivered(receipt)) break;
      if (!isSafeToResend(receipt)) throw new Error(receipt.message);
      ({ draft } = await core.call('palette.recall', {}));
    }
  }
  await window.reaches('connected');
  return { prompts, cutOff };
}
