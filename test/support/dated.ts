import { FakeClock } from './fake-clock.ts';
import { test as base } from './fixtures.ts';
import { type Gateway, startGateway } from './gateway.ts';
import { pasted, type StandIn } from './stand-in.ts';

/** The date of a machine that can sleep, during which its timers stand still. It starts at 1970. */
export class FakeCalendar extends FakeClock {
  #slept = 0;

  override now() {
    return super.now() + this.#slept;
  }

  sleep(ms: number) {
    this.#slept += ms;
  }
}

/** As the usual fixtures, with reminders and mail on a calendar that the test moves. */
export const test = base.extend<{ calendar: FakeCalendar; gateway: Gateway }>({
  calendar: ({ task: _task }, use) => use(new FakeCalendar()),
  gateway: async ({ calendar }, use) => {
    const gateway = await startGateway({ calendar });
    await use(gateway);
    await gateway.stop();
  },
}).concurrent;

/** The prompts that wait in the agent's queue. */
export async function waiting(agent: Pick<StandIn, 'requests'>): Promise<string[]> {
  return (await agent.requests()).requests.filter(({ state }) => state === 'accepted').map(({ prompt }) => prompt);
}

/** Breaks a long line between words, as an agent's composer does and the stand-in's does not. */
export const wrapped = (text: string) => text.replace(/(.{40,}?) /g, '$1\n');

/** Starts a turn, so that whatever is queued stays there. */
export async function occupy(agent: StandIn) {
  await agent.request(await agent.enqueue('busy'), 'running');
}

/** Opens a permission request upon the paste that `send` causes. Gives the bytes up to its answer, and in the end. */
export async function raceWithPermission(agent: StandIn, send: () => Promise<unknown>) {
  agent.onPaste = async (text) => {
    await agent.ask('rm -rf build');
    agent.draw({ composer: wrapped(text) });
  };
  await send();
  const { request_id, prompt, source } = await agent.until(async () => (await agent.requests()).requests[0]);
  await agent.request(request_id, 'parked');
  // A paste that has not been drawn soon after the answer counts as swallowed.
  await agent.until(async () => (await agent.state()).surface.editing_input === 'yes');
  const beforeAnswer = await agent.received();
  await agent.answer(await agent.decision(), 'deny');
  await agent.request(request_id, 'running');
  return { source, paste: pasted(prompt), beforeAnswer, inTheEnd: await agent.received() };
}
