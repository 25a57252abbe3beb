import { describe, expect } from 'vitest';
import { mainly } from './rig/homes.ts';
import { testWithSession } from './rig/session.ts';
import { press } from './rig/user.ts';

describe.each(mainly('claude', 'gemini', 'pi'))('%s', (name) => {
  const test = testWithSession(name);

  test('takes Shift+Enter as a new line in the draft', async ({ session, agent, model }) => {
    const [pane] = session.gateway.core.agents.list();
    await press(agent, 'aardvark');
    await agent.shows('aardvark');
    await agent.until(async () => (await agent.state()).stability.stable);
    pane?.typeNewline();
    await agent.until(async () => !(await agent.state()).stability.stable);
    await press(agent, 'badger');
    await agent.shows(/aardvark.*\n.*badger/);
    expect(model.heard).toEqual([]);
    expect((await agent.state()).surface.editing_input).toBe('yes');

    await press(agent, '\r');
    await agent.until(() => model.heard.length > 0);
    await agent.ready();
    expect(model.heard.join()).toBe('aardvark\nbadger');
  });
});
