/** What is tracked from an agent's start to its exit: trust, sub-agents, new conversations and silenced hooks. */
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import type { AgentSpec } from '../../src/shared/agents.ts';
import type { Agent } from '../support/gateway.ts';
import { mainly, put } from './rig/homes.ts';
import { TEAM } from './rig/model.ts';
import { type Session, START_MS, testWithSession } from './rig/session.ts';
import { DOWN, press, promptOnceSettled, send, sendConfirmed } from './rig/user.ts';

/** Kimi has no switch for its hooks, and none of pi's turns off an extension that a flag names. */
const HOOKS_OFF: Record<string, (session: Session) => AgentSpec> = {
  claude: ({ spec }) => ({ command: [...spec.command, '--settings', '{"disableAllHooks":true}'] }),
  codex: ({ spec }) => ({ command: [...spec.command, '--disable', 'hooks'] }),
  copilot({ gateway }) {
    const cwd = join(gateway.cwd, 'hookless');
    put(join(cwd, '.github/copilot/settings.json'), '{"disableAllHooks":true}');
    return { cwd };
  },
  gemini({ gateway }) {
    const cwd = join(gateway.cwd, 'hookless');
    put(join(cwd, '.gemini/settings.json'), '{"hooksConfig":{"enabled":false}}');
    return { cwd };
  },
  opencode: ({ spec }) => ({ command: [...spec.command, '--pure'] }),
  qwen: ({ spec }) => ({ command: [...spec.command, '--safe-mode'] }),
};

const channelOf = async (agent: Agent) => (await agent.state()).observation_channels[0].state;
const endedTurns = (agent: Agent) => agent.events().filter((event) => event.kind === 'turn_ended');

const secondPane = ({ gateway, spec }: Session, differences: AgentSpec) => gateway.launch({ ...spec, ...differences });

describe.each(mainly('claude', 'codex', 'copilot', 'gemini', 'kimi', 'pi'))('%s', (name) => {
  const test = testWithSession(name);

  test('counts no turn for starting up', async ({ agent }) => {
    expect(agent.events().filter(({ kind }) => kind.startsWith('turn_'))).toEqual([]);
    expect(await channelOf(agent)).toBe(['claude', 'gemini', 'pi', 'qwen'].includes(name) ? 'active' : 'unavailable');
  });

  // pi has no sub-agents.
  const withSubagents = test.skipIf(name === 'pi');

  withSubagents('finishes once, when three sub-agents and then their parent have', async ({ agent, model }) => {
    const before = endedTurns(agent).length;
    const ended = () => endedTurns(agent).slice(before);
    // Claude and Kimi end the parent's turn, and wake it for each report. Codex never wakes it, so it has to stay.
    // Gemini's waits for them all inside its calls, which is no background work.
    const [wakes, waits] = [name !== 'codex' && name !== 'gemini', name === 'gemini'];
    // Copilot wakes the parent once, when all have reported.
    const turnsMeanwhile = name === 'copilot' ? 1 : TEAM.length;
    if (name === 'codex') model.holdUncued = 'parent';
    await send(agent, '[team]');
    await agent.until(() => TEAM.every((member) => model.holds(member)));
    for (const [reports, member] of TEAM.entries()) {
      await agent.until(() =>
        wakes ? ended().length >= Math.min(reports + 1, turnsMeanwhile) : waits || model.holds('parent'),
      );
      expect(await agent.state()).toMatchObject(waits ? { turn: { phase: 'active' } } : { work: 'pending' });
      model.release(member);
    }
    await agent.until(async () => (await agent.state()).work === 'clear');
    model.release();
    await agent.until(() => ended().some(({ work }) => work === 'clear'));
    await agent.ready();
    expect(ended().map(({ result, work }) => `${result}, ${work}`)).toEqual([
      ...(wakes ? Array(turnsMeanwhile).fill('success, pending') : []),
      'success, clear',
    ]);
  });

  test.for([name === 'qwen' ? '/compress' : '/compact', name === 'kimi' || name === 'pi' ? '/new' : '/clear'])(
    'is tracked by its hooks after %s',
    async (command, { agent, model }) => {
      await send(agent, 'Remember the heron.');
      await agent.ready();
      await sendConfirmed(agent, command);
      await send(agent, `What came before ${command}?`);
      await agent.ready();
      expect(model.timesHeard(`What came before ${command}?`)).toBe(1);
      if (!command.startsWith('/comp')) expect(model.lastRequest).not.toContain('heron');
      expect(endedTurns(agent).at(-1)).toMatchObject({ result: 'success', source: 'hook', work: 'clear' });
      expect(agent.events()).not.toContainEqual(expect.objectContaining({ state: 'stale' }));
    },
  );

  if (name === 'kimi') {
    test('does not take the end of a side question for the end of its turn', async ({ agent, model }) => {
      await send(agent, '[held say]');
      await agent.until(() => model.holding);
      const before = endedTurns(agent).length;
      model.recital = 'The side answer.';
      expect(await agent.prompt('/btw [recite]', 'always')).toMatchObject({ status: 200 });
      await agent.shows(model.recital);
      await press(agent, '\x1b');
      await agent.until(async () => (await agent.state()).surface.accepting_input === 'yes');
      expect(await agent.state()).toMatchObject({ turn: { phase: 'active' } });
      model.release();
      await agent.ready();
      expect(endedTurns(agent).slice(before)).toMatchObject([{ result: 'success' }]);
    });

    test('counts no turn for a side question at rest', async ({ agent, model }) => {
      const before = endedTurns(agent).length;
      model.recital = 'Another side answer.';
      await send(agent, '/btw');
      await agent.shows('BTW');
      await press(agent, '[recite]');
      await press(agent, '\r');
      await agent.shows(model.recital);
      await press(agent, '\x1b');
      await agent.ready();
      expect(endedTurns(agent).slice(before)).toEqual([]);
    });
  } else if (name in HOOKS_OFF) {
    test('is tracked by its screen when hooks are switched off, and says why', async ({ session, model }) => {
      const agent = await secondPane(session, HOOKS_OFF[name](session));
      await agent.ready(START_MS);
      // No hook says when the start is over, and an agent may draw more after it has first looked ready.
      await agent.request(await agent.enqueue('[held say]'), 'running');
      await agent.until(async () => model.holding && (await agent.state()).diagnostics.activity === 'working');
      model.release();
      await agent.ready();
      await agent.until(() => endedTurns(agent).length > 0);
      expect(await agent.state()).toMatchObject({
        last_turn: { result: 'success', source: 'screen' },
        observation_channels: [{ state: 'disabled_by_policy', detail: expect.stringMatching(/hooks/i) }],
      });
    });
  }

  if (name === 'codex') {
    test('holds prompts, and needs no user, while it reviews a call itself', async ({ session, model, made }) => {
      const command = [...session.spec.command, '-c', 'approvals_reviewer="auto_review"'];
      const agent = await secondPane(session, { command });
      await agent.ready(START_MS);
      model.holdAsidesAbout = 'touch reviewed';
      await send(agent, '[shell reviewed]');
      await agent.until(() => model.holding);
      expect(await agent.decisions()).toMatchObject([{ needs_user: false }]);
      expect(await agent.prompt('Hurry up.', 'always')).toMatchObject({
        body: { detail: { error_code: 'AGENT_BUSY' } },
      });
      // The scripted model gives no verdict, which counts as a denial.
      model.holdAsidesAbout = null;
      model.release();
      await agent.ready();
      expect([await agent.decisions(), made('reviewed')]).toEqual([[], false]);
    });
  }

  test('takes no prompt until the user trusts the folder, and stops its channel on exit', async ({
    session,
    model,
  }) => {
    const [cwd, prompt] = [join(session.gateway.home, 'unknown'), 'The prompt that came early.'];
    // Codex asks only about a repository.
    put(join(cwd, '.git/HEAD'), 'ref: refs/heads/main\n');
    // pi asks only about a folder with settings for it.
    if (name === 'pi') put(join(cwd, '.pi/settings.json'), '{}');
    const agent = await secondPane(session, { cwd });
    // opencode asks about no folder.
    if (name !== 'opencode') {
      const trust = await agent.until(async () => (await agent.decisions())[0], START_MS);
      expect(trust.kind).toBe('trust');
      // Gemini runs an extension's hooks in any folder, and Qwen those of its system defaults.
      if (name === 'gemini' || name === 'qwen')
        await agent.until(async () => (await channelOf(agent)) === 'active', START_MS);
      else expect(await channelOf(agent)).toBe('untrusted_workspace');
      expect(await agent.prompt(prompt, 'always')).toMatchObject({
        body: { detail: { error_code: 'AGENT_BUSY', details: { paste_delivered: false, decision_id: trust.id } } },
      });

      // Claude's first option is to exit.
      if (name === 'claude') await press(agent, DOWN);
      await press(agent, '\r');
    }
    // Gemini starts again.
    await agent.ready(START_MS);
    await send(agent, prompt);
    await agent.ready();
    expect(model.heard.filter((text) => text.includes(prompt))).toEqual([prompt]);
    expect([await agent.decisions(), await channelOf(agent)]).toEqual([[], 'active']);

    await promptOnceSettled(agent, name === 'pi' ? '/quit' : '/exit');
    await agent.until(() => agent.events().some(({ kind }) => kind === 'agent_exited'));
    expect([await channelOf(agent), (await agent.prompt(prompt)).status]).toEqual(['stopped', 503]);
  });

  // This one ends the shared agent, so it comes last.
  test('does not leave a prompt on record as confirmed when it is lost with its queue', async ({ agent, model }) => {
    await send(agent, '[held say]');
    await agent.until(() => model.holding);
    const { id } = (await agent.prompt('Never heard.', 'if_no_pending')).body.submission;
    await agent.shows(/Queued|QUEUED|1 queued|↑ to edit|Follow-up:/);
    await agent.until(async () => (await agent.state()).stability.stable);
    await agent.close();
    const changes = agent.events().filter((event) => event.kind === 'submission_changed');
    expect(changes.at(-1)).toMatchObject({ submission_id: id, state: 'unconfirmed', lost: false });
    expect(model.timesHeard('Never heard.')).toBe(0);
  });
});
