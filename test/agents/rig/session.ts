/** One real agent in a pane of a running core, talking to the scripted model. */
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, test } from 'vitest';
import { type Gateway, startGateway } from '../../support/gateway.ts';
import { type AgentName, type Place, SET_UP, type SetUp, scratchHome } from './homes.ts';
import { ScriptedModel } from './model.ts';

export const START_MS = 60_000;

export type Session = Awaited<ReturnType<typeof startSession>>;

/**
 * `customise` plays the user, who may have settings and flags of their own. `startInterlock` is given the home. `open`
 * starts the agent, and may do so by way of a task.
 */
export async function startSession(
  name: AgentName,
  customise = (setUp: SetUp, _place: Place) => setUp,
  startInterlock = (home: string) => startGateway({ home }),
  open = (spec: SetUp, { gateway }: { gateway: Gateway; model: ScriptedModel }) => gateway.launch(spec),
) {
  const home = scratchHome();
  const model = await ScriptedModel.start();
  const gateway = await startInterlock(home);
  async function stop() {
    await gateway.stop();
    model.close();
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }

  try {
    const place = { home, cwd: gateway.cwd, modelUrl: model.url };
    const spec = { cols: 100, rows: 30, ...customise(SET_UP[name](place), place) };
    const agent = await open(spec, { gateway, model });
    if (name === 'kimi') {
      await agent.shows('Trust this folder', START_MS);
      await agent.until(async () => (await agent.state()).stability.stable);
      await agent.type('\r');
    }
    await agent.ready(START_MS);
    return { agent, model, gateway, spec, stop, made: (file: string) => existsSync(join(gateway.cwd, file)) };
  } catch (error) {
    await stop();
    throw error;
  }
}

/** A `test` whose tests take turns with one agent, since it is slow to start. A failure gets the next a new one. */
export function testWithSession(name: AgentName, customise?: Parameters<typeof startSession>[1]) {
  let session: Session | undefined;
  afterAll(() => session?.stop());
  return test.extend<Pick<Session, 'agent' | 'model' | 'made'> & { session: Session }>({
    session: async ({ task }, use) => {
      session ??= await startSession(name, customise);
      await session.agent.ready();
      await use(session);
      if (task.result?.state !== 'fail') return;
      const [screen, state] = [await session.agent.screen(), await session.agent.state()];
      console.error(screen, state, session.agent.events().slice(-12));
      // `npm run try-release` reports these.
      Object.assign(task.meta, { screen, state });
      await session.stop();
      session = undefined;
    },
    agent: ({ session }, use) => use(session.agent),
    model: ({ session }, use) => use(session.model),
    made: ({ session }, use) => use(session.made),
  });
}
