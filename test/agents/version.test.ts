import { describe, expect } from 'vitest';
import { AGENTS } from './rig/homes.ts';
import { START_MS, testWithSession } from './rig/session.ts';

describe.each(AGENTS)('%s', (name) => {
  testWithSession(name)('is pinned to a tested version, which its saved screen names', async ({ agent, session }) => {
    const { call } = session.gateway;
    const version = async () => (await call('GET', '/v1/agents')).body.agents[0].version;
    await agent.until(async () => (await version()).found, START_MS);
    const { found, in_range } = await version();
    expect(in_range).toBe(true);
    expect((await call('GET', `${agent.base}/screen`)).body.version).toBe(found);
  });
});
