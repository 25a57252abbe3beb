/** An agent that runs its own program as a tool hands that one its environment, and with it the way to our hooks. */
import { describe, expect } from 'vitest';
import { type AgentName, mainly } from './rig/homes.ts';
import { START_MS, testWithSession } from './rig/session.ts';
import { decide, send } from './rig/user.ts';

const ONE_TURN: Record<AgentName, string> = {
  claude: 'claude -p',
  // Its tools get no keys, and a login shell's PATH.
  codex: `SCRIPTED_KEY=made-up PATH=${process.env.PATH} codex exec --skip-git-repo-check`,
  copilot: 'copilot -p',
  gemini: 'gemini --model gemini-2.5-flash -p',
  kimi: 'kimi -p',
  opencode: 'opencode run',
  pi: 'pi --model rig/scripted -p',
  qwen: 'qwen -p',
};

describe.each(mainly('claude'))('%s', (name) => {
  testWithSession(name)('is not spoken for by another that it runs', async ({ agent, model, session }) => {
    const conversation = () => session.gateway.core.agents.get(agent.id).view().conversation;
    // Copilot's tools get none of the variables that name its model.
    const variables = Object.entries(name === 'copilot' ? session.spec.env : {}).map((pair) => `${pair.join('=')} `);
    model.answerNext((dialect) => ({
      calls: [dialect.shell(`${variables.join('')}${ONE_TURN[name]} Nested. </dev/null`)],
    }));
    await send(agent, 'Ask another.');
    await decide(agent, 'Nested.', 'allow');
    const own = conversation();
    await agent.until(() => model.timesHeard('Nested.') > 0, START_MS);
    await agent.ready(START_MS);

    const ends = agent.events().filter(({ kind }) => kind === 'turn_ended');
    expect([conversation(), ends]).toMatchObject([own, [{ result: 'success', source: 'hook' }]]);
    expect(await agent.state()).toMatchObject({ work: 'clear', observation_channels: [{ state: 'active' }] });
  });
});
