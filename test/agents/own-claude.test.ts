/** Claude Code under its users' own hooks, keys, sandbox and policies. `MATRIX=1` adds the slow sweeps. */
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import type { Agent } from '../support/gateway.ts';
import { put } from './rig/homes.ts';
import { type Session, startSession, testWithSession } from './rig/session.ts';
import { decide, decisionAbout, enterPlanMode, interrupt, press, promptOnceSettled, send } from './rig/user.ts';
import {
  heavyUser,
  withChatKeys,
  withHook,
  withPreToolHook,
  withSettings,
  withSlowServer,
} from './rig/users/claude.ts';

const { MATRIX } = process.env;
const ALT_ENTER = '\x1b[13;3u';

const endedTurns = (agent: Agent) => agent.events().filter(({ kind }) => kind === 'turn_ended');

/** A hook that makes the file `waiting`, and ends when the test takes that away. It lets other inputs than `about` by. */
const gate = (home: string, about: string) =>
  `if grep -q '${about}'; then touch ${home}/waiting; while [ -e ${home}/waiting ]; do sleep 0.01; done; fi`;
const atGate = ({ agent, gateway }: Session) => agent.until(() => existsSync(join(gateway.home, 'waiting')));
const openGate = ({ gateway }: Session) => rmSync(join(gateway.home, 'waiting'));

describe('a heavy user, with the title switched off', () => {
  const test = testWithSession('claude', (setUp, place) => {
    withSettings(heavyUser(setUp, place), place, { permissions: { allow: ['mcp__slow', 'Bash(sleep:*)'] } });
    withPreToolHook(setUp, place, gate(place.home, 'gated'));
    const env = { ...setUp.env, CLAUDE_CODE_DISABLE_TERMINAL_TITLE: '1', CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1' };
    return withSlowServer({ ...setUp, env });
  });

  test('gets a card and no other dialog, and one turn with the last reply', async ({ agent, model, made }) => {
    model.answerNext((dialect) => ({ calls: [dialect.shell('touch a')] }), { text: ['Interim.'] }, { text: ['Last.'] });
    const request = await agent.enqueue('Make the file.');
    await decide(agent, 'touch a', 'allow');
    expect(await agent.request(request, 'completed')).toMatchObject({ reply: 'Last.' });
    expect([made('a'), model.timesHeard('Make the file.')]).toEqual([true, 1]);
    expect(endedTurns(agent)).toMatchObject([{ result: 'success', source: 'hook' }]);
    expect(agent.events().filter(({ kind }) => kind === 'decision_opened')).toMatchObject([
      { decision_kind: 'permission' },
    ]);
  });

  test.for([
    ['a short prompt', 'FORBIDDEN'],
    ['a prompt that scrolls the refusal out of view', 'FORBIDDEN\n'.repeat(60)],
  ])("has %s fail with the hook's words", async ([, prompt], { agent, model }) => {
    expect(await promptOnceSettled(agent, prompt)).toMatchObject({ status: 200 });
    await agent.ready();
    expect((await agent.state()).last_turn).toMatchObject({ error_class: 'prompt_refused', detail: 'Not on my watch' });
    expect(model.timesHeard('FORBIDDEN')).toBe(0);
  });

  test("interrupts an MCP tool from vim's insert mode, but not until the pre-tool hook is over", async ({
    session,
    agent,
    model,
  }) => {
    model.answerNext({ calls: [{ name: 'mcp__slow__wait', input: { is: 'gated' } }] });
    await send(agent, 'Wait.');
    await agent.shows('PreToolUse hooks… 2/3');
    const refused = agent.until(() => agent.events().some(({ kind }) => kind === 'control_keys_refused'));
    await Promise.all([interrupt(agent), refused.then(() => openGate(session))]);
  });

  test("interrupts a command, and clears a prompt that comes back in vim's normal mode", async ({ agent, model }) => {
    model.answerNext((dialect) => ({ calls: [dialect.shell('sleep 600')] }));
    await send(agent, 'Sleep.');
    await agent.shows('sleep 600');
    await interrupt(agent);
    await send(agent, 'Two lines\nand no reply. [held say]');
    await agent.until(() => model.holding);
    await interrupt(agent);
    await agent.ready();
    model.release();
  });

  test('interrupts a sub-agent in the foreground, which then counts as work no more', async ({ agent, model }) => {
    await send(agent, '[subagent never]');
    await agent.until(() => model.holds('never'));
    await interrupt(agent);
    await agent.ready();
    expect(await agent.state()).toMatchObject({ subagents: 0, work: 'clear' });
    model.release();
  });

  test("is needed for an MCP server's form", async ({ agent, model }) => {
    model.answerNext({ calls: [{ name: 'mcp__slow__ask', input: {} }] });
    await send(agent, 'Ask.');
    expect(await decisionAbout(agent, 'Whose?')).toMatchObject({ kind: 'other', options: [] });
    await press(agent, '\x1b');
  });
});

describe('a user with a survey, a goal and a permission hook', () => {
  const test = testWithSession('claude', (setUp, place) => {
    const allow = { hookSpecificOutput: { hookEventName: 'PermissionRequest', decision: { behavior: 'allow' } } };
    const deny = JSON.stringify(allow).replace('allow', 'deny');
    const answers = `*welcome*) echo '${JSON.stringify(allow)}';; *unwanted*) echo '${deny}';;`;
    withHook(setUp, place, 'PermissionRequest', `case $(cat) in ${answers} esac`);
    withChatKeys(setUp, place, { escape: null, 'ctrl+q': 'chat:cancel', 'ctrl+u': 'chat:stash' });
    const survey = { CLAUDE_FORCE_DISPLAY_SURVEY: '1', CLAUDE_CODE_ENABLE_FEEDBACK_SURVEY_FOR_OTEL: '1' };
    return { ...setUp, env: { ...setUp.env, ...survey } };
  });

  test('has the prompt 1 reach the model, and not the survey', async ({ agent, model }) => {
    await agent.shows('1: Bad');
    expect(await promptOnceSettled(agent, '1', { submit_delay_ms: 800 })).toMatchObject({ status: 200 });
    await agent.until(() => model.heard.length > 0);
    expect(model.heard).toEqual(['1']);
    expect(await agent.screen()).not.toMatch(/thanks/i);
  });

  test('is left no card for what their hook allows or denies', async ({ agent, model, made }) => {
    model.answerNext(
      (dialect) => ({ calls: [dialect.shell('touch unwanted')] }),
      (dialect) => ({ calls: [dialect.shell('touch welcome; sleep 600')] }),
    );
    await send(agent, 'Try both.');
    await agent.until(async () => made('welcome') && (await agent.decisions()).length === 0);
    expect(made('unwanted')).toBe(false);
    await interrupt(agent);
  });

  test('has a prompt interrupted and cleared with Esc and Ctrl+U rebound', async ({ agent, model }) => {
    await send(agent, 'Two lines\nand no reply. [held say]');
    await agent.until(() => model.holding);
    await interrupt(agent);
    await agent.ready();
    expect(await agent.screen()).not.toMatch(/stash/i);
    model.release();
  });

  test('sees one turn until the goal is met', async ({ agent, model }) => {
    const before = endedTurns(agent).length;
    model.answerAside = (request) => JSON.stringify({ ok: request.includes('Last.'), reason: 'Judged.' });
    model.answerNext({ text: ['Interim.'] }, { text: ['Last.'] });
    const request = await agent.enqueue('/goal the fence is painted');
    expect(await agent.request(request, 'completed')).toMatchObject({ reply: 'Last.' });
    expect(endedTurns(agent).slice(before)).toMatchObject([{ result: 'success' }]);
  });
});

/** The keys go straight in, past every check of ours. The pauses are the experiment, not waits. */
describe.each([
  ['Enter', '\r', {}],
  ...(MATRIX ? [['a remapped key', ALT_ENTER, { enter: 'chat:newline', 'alt+enter': 'chat:submit' }] as const] : []),
  ...(MATRIX ? [['the chord that queues', '\x18\r', { enter: 'chat:newline' }] as const] : []),
])('a paste and %s, while a call is open behind a slow hook,', (_, submit, bindings) => {
  const test = testWithSession('claude', (setUp, place) =>
    withPreToolHook(withChatKeys(setUp, place, bindings), place, gate(place.home, 'touch\\|Edit\\|Ask\\|ExitPlan')),
  );
  /** When the hook ends, counted from the paste, and how long after the text shows the key is pressed. */
  const TIMINGS = MATRIX
    ? [-300, -80, -40, -20, 0, 50, 700].flatMap((hookEnds) => [0, 760].map((gap) => [hookEnds, gap]))
    : [[0, 900]];

  test.for(['shell', 'edit', 'question', 'plan'])(
    'choose nothing in the dialog of a %s',
    async (cue, { session, agent, model }) => {
      const file = join(session.gateway.cwd, 'raced');
      if (cue === 'plan') await enterPlanMode(agent);
      // A question that is already up takes a paste as text, which is why it is a decision from its pre-tool hook on.
      for (const [hookEnds, gap] of cue === 'question' ? [[300, 0], ...TIMINGS.filter(([at]) => at > 0)] : TIMINGS) {
        put(file, 'before\n');
        if (cue === 'plan') await send(agent, '[draft]').then(() => agent.ready());
        await send(agent, `[${cue} ${file}]`);
        await atGate(session);
        await agent.shows('PreToolUse hooks… 1/2');
        if (cue === 'question') expect(await agent.prompt('Refused.', 'always')).toMatchObject({ status: 409 });
        const text = `Raced ${cue} ${hookEnds} ${gap}.`;
        const opened = pause(Math.max(hookEnds, 0)).then(() => openGate(session));
        await pause(Math.max(-hookEnds, 0));
        await agent.type(`\x1b[200~${text}\x1b[201~`);
        await agent.shows(`❯\u00a0${text}`);
        await pause(gap);
        await agent.type(submit);
        await opened;
        // A dialog that the key had answered would not be there to dismiss.
        await agent.until(async () =>
          /^claude\.(permission|question|plan)$/.test((await agent.state()).diagnostics.rule),
        );
        await press(agent, '\x1b');
        await agent.until(() => model.timesHeard(text) === 1);
      }
    },
  );
});

test.for<[string, object, string[]]>([
  ["screen-reader mode, with vim's keys,", { editorMode: 'vim' }, ['--ax-screen-reader']],
  ['the full screen, with verbose output', { tui: 'fullscreen', verbose: true }, []],
])('%s gives ready, working, a queue, cards and endings', async ([, settings, flags]) => {
  const { agent, model, made, stop } = await startSession('claude', ({ command, env }, place) =>
    withSettings({ command: [...command, ...flags], env }, place, settings),
  );
  onTestFinished(stop);
  const request = await agent.enqueue('[held shell one]');
  await agent.until(async () => model.holding && (await agent.state()).diagnostics.activity === 'working');
  expect(await agent.prompt('And then\nthis.', 'if_no_pending')).toMatchObject({ status: 200 });
  await agent.until(async () => (await agent.state()).surface.pending_input === 'yes');
  model.release();
  await agent.until(async () => (await agent.state()).diagnostics.rule === 'claude.permission');
  expect(await agent.decisions()).toHaveLength(1);
  await decide(agent, 'touch one', 'allow');
  await agent.request(request, 'completed');

  // A sub-agent's request is answered by keys.
  await send(agent, '[subagent two]');
  await agent.until(() => model.holding);
  model.release();
  await decide(agent, 'touch two', 'allow');
  await agent.until(async () => made('two') && (await agent.state()).work === 'clear');
  await send(agent, '[question]');
  await decide(agent, 'Which colour', '2');
  await agent.until(() => model.lastRequest.includes('Slate\\"'));

  await send(agent, '[held say]');
  await agent.until(() => model.holding);
  await interrupt(agent);
  model.release();
  await agent.request(await agent.enqueue('[fail]'), 'failed');
  expect([made('one'), model.timesHeard('And then')]).toEqual([true, 1]);
});

test('its offer to make auto mode the default needs the user, and a task waits behind it', async () => {
  const { gateway, model, spec, stop } = await startSession('claude');
  onTestFinished(stop);
  withSettings(spec, { home: gateway.home }, { permissions: { defaultMode: 'default' } });
  const worker = { ...spec, command: ['claude'], cwd: gateway.cwd };
  const { body: task } = await gateway.call('POST', '/v1/tasks', { objective: 'Paint the fence.', agent: worker });
  const agent = gateway.attach({ id: task.agent_id, name: task.agent });
  expect(await agent.decision()).toMatchObject({ title: expect.stringContaining('auto mode'), needs_user: true });
  await agent.until(async () => (await gateway.call('GET', `/v1/tasks/${task.id}`)).body.state === 'input_required');
  await press(agent, '\x1b');
  await agent.until(() => model.timesHeard('Paint the fence.') === 1);
});

test('a policy that bans plugin flags does not stop it, and the pane says what is missing', async () => {
  const { agent, model, stop } = await startSession('claude', ({ command, env }, { home }) => {
    // Claude obeys the copy under its private /etc. Interlock, outside that, reads the one that a server would leave.
    const policy = join(home, '.claude/remote-settings.json');
    put(policy, '{"disableSideloadFlags": true}');
    const mounts = `--dev-bind / / --tmpfs /etc --ro-bind ${policy} /etc/claude-code/managed-settings.json`;
    return { profile: 'claude', command: ['bwrap', ...mounts.split(' '), ...command], env };
  });
  onTestFinished(stop);
  await send(agent, 'Hello.');
  await agent.until(() => model.timesHeard('Hello.') === 1);
  expect((await agent.state()).observation_channels).toMatchObject([
    { state: 'disabled_by_policy', detail: expect.stringContaining('disableSideloadFlags') },
  ]);
});
