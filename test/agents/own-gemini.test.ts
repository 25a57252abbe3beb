/** Gemini CLI with its user's own hooks, keys, sandbox and display modes. `MATRIX=1` tries each dialog and mode. */
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'smol-toml';
import { describe, expect, onTestFinished } from 'vitest';
import type { Agent } from '../support/gateway.ts';
import { type Place, put, type SetUp } from './rig/homes.ts';
import { type Session, startSession, testWithSession } from './rig/session.ts';
import { decide, interrupt, press, send, sendConfirmed } from './rig/user.ts';
import { addSettings, heavyUser, hook, REFUSAL, REFUSES, SENDS_BACK_ONCE, SENT_BACK } from './rig/users/gemini.ts';

const MATRIX = Boolean(process.env.MATRIX);
const NOT_PASTED = { body: { detail: { details: { paste_delivered: false } } } };
const NOTES = { command: 'node', args: [join(import.meta.dirname, '../screens/notes-server.mjs')] };
const call = (name: string, input: object) => ({ calls: [{ name, input }] });
const shell = (command: string, rest = {}) => call('run_shell_command', { command, ...rest });

/** A hook that says this about any payload with the word in it. */
const saysOf = (word: string, output: object) => `if grep -q ${word}; then echo '${JSON.stringify(output)}'; fi`;
/** A hook that takes as long as the file `slow` is there. */
const SLOW = 'if [ -e slow ]; then touch waiting; while [ -e slow ]; do sleep 0.02; done; rm -f waiting; fi';
const ALLOWS_TAIL = stringify({
  rule: [{ toolName: 'run_shell_command', commandPrefix: 'tail', decision: 'allow', priority: 100 }],
});
const HALT = { continue: false, stopReason: 'Enough for today' };

function withHooks(setUp: SetUp, place: Place) {
  const context = { hookSpecificOutput: { additionalContext: 'It is Tuesday.' } };
  heavyUser(setUp, place);
  put(join(place.home, '.gemini/policies/mine.toml'), ALLOWS_TAIL);
  addSettings(place, {
    mcpServers: MATRIX ? { notes: NOTES } : {},
    hooks: {
      BeforeAgent: [
        ...hook(REFUSES),
        ...hook(saysOf('HALT_PROMPT', HALT)),
        ...hook(saysOf('WITH_CONTEXT', context), { sequential: true }),
      ],
      BeforeTool: [...hook(saysOf('halt-tool', HALT)), ...hook(saysOf('ask-me', { decision: 'ask' }))],
      Notification: hook(SLOW),
      AfterAgent: [...hook(`[ ! -e strict ] || { ${SENDS_BACK_ONCE}; }`), ...hook(saysOf('HALT_REPLY', HALT))],
    },
  });
  return setUp;
}

async function start(settings: Record<string, object>, prepare = (setUp: SetUp, _place: Place) => setUp) {
  const session = await startSession('gemini', (setUp, place) => {
    addSettings(place, settings);
    return prepare(setUp, place);
  });
  onTestFinished(session.stop);
  return session;
}

/** Makes the user's slow hook wait. What it gives checks that no dialog is up meanwhile and no prompt gets in. */
function slowHook({ agent, gateway, made }: Session) {
  put(join(gateway.cwd, 'slow'), '');
  return async () => {
    await agent.until(() => made('waiting'));
    // Our hook runs beside the user's. Once it has returned, no key is let in.
    const end = { sequence: '<[C-e]>' };
    await agent.until(async () => (await gateway.call('POST', `${agent.base}/control/send-keys`, end)).status !== 200);
    expect(await agent.prompt('Not now.', 'always')).toMatchObject(NOT_PASTED);
    expect((await agent.decisions()).filter(({ needs_user }) => needs_user)).toEqual([]);
    rmSync(join(gateway.cwd, 'slow'));
  };
}

async function outcome(agent: Agent, prompt: string, state: string) {
  const request = await agent.request(await agent.enqueue(prompt), state);
  return { ...request, ...(await agent.state()).last_turn };
}

describe('a heavy user', () => {
  const test = testWithSession('gemini', withHooks);

  test('a stop hook that sends it back to work makes one turn, with the last reply', async ({
    agent,
    model,
    session,
  }) => {
    const strict = join(session.gateway.cwd, 'strict');
    put(strict, '');
    onTestFinished(() => rmSync(strict, { force: true }));
    for (const before of MATRIX ? [null, '/clear'] : [null]) {
      if (before) await send(agent, before);
      await agent.ready();
      const turns = () => agent.events().filter(({ kind }) => kind === 'turn_started').length;
      const earlier = turns();
      model.answerNext({ text: ['A first try.'] }, { text: ['Now it is right.'] });
      expect(await outcome(agent, 'Do it.', 'completed')).toMatchObject({ reply: 'Now it is right.' });
      expect([turns() - earlier, model.heard.at(-1)]).toEqual([1, SENT_BACK]);
    }
  });

  test.for([
    ['FORBIDDEN', REFUSAL],
    ['HALT_PROMPT', HALT.stopReason],
  ])("the prompt %s fails with the hook's words", async ([prompt, detail], { agent, model }) => {
    await sendConfirmed(agent, prompt);
    await agent.until(async () => (await agent.state()).last_turn.detail === detail);
    expect((await agent.state()).last_turn.error_class).toBe('prompt_refused');
    expect(model.timesHeard(prompt)).toBe(0);
  });

  test('a prompt that a hook adds to is confirmed', async ({ agent, model }) => {
    await sendConfirmed(agent, 'WITH_CONTEXT');
    await agent.until(() => model.lastRequest.includes('It is Tuesday.'));
  });

  test('a hook that stops it after its reply leaves the turn whole', async ({ agent }) => {
    expect(await outcome(agent, 'HALT_REPLY', 'completed')).toMatchObject({
      result: 'success',
      reply: 'That is done.',
    });
  });

  test('a hook that stops it before a tool cuts the turn short', async ({ agent, made }) => {
    await send(agent, '[shell halt-tool]');
    await agent.ready();
    expect([(await agent.state()).last_turn.result, made('halt-tool')]).toEqual(['interrupted', false]);
  });

  test.for([
    ['that needs no approval', 'tail -f /dev/null'],
    ['that was approved after a slow hook', 'sleep 600'],
  ])('a long command %s lets a prompt and an interrupt in', async ([, command], { agent, model, session }) => {
    const held = command.startsWith('sleep') && slowHook(session);
    model.answerNext(shell(command));
    await send(agent, 'Take your time.');
    if (held) {
      await held();
      await decide(agent, command, 'allow');
    }
    await agent.shows(new RegExp(`[⊶⊷] +Shell ${command}`));
    await sendConfirmed(agent, `After ${command}.`, 'if_no_pending');
    const { body } = await session.gateway.call('POST', `${agent.base}/requests`, { kind: 'interrupt' });
    await agent.request(body.request_id, 'completed');
    await agent.until(() => model.timesHeard(`After ${command}.`) === 1);
  });

  test("an interrupt leaves the user's draft alone", async ({ agent, model }) => {
    await send(agent, '[held say]');
    await agent.until(() => model.holding);
    await agent.type('mine');
    await agent.shows('> mine');
    await interrupt(agent);
    model.release();
    expect(await agent.screen()).toMatch(/> mine[\s\S]*\[INSERT\]/);
    await agent.type('\x1b[117;3u');
  });

  test("in vim's normal mode, it takes a prompt, a discard and an interrupt", async ({ agent, model }) => {
    await agent.type('\x11');
    await agent.shows('[NORMAL]');
    await send(agent, 'In normal mode. [held say]');
    await agent.until(() => model.holding);
    const reply = agent.prompt('one\n\ntwo', 'always', { submit_delay_ms: 2000 });
    await agent.shows(/^ +two/m);
    // End moves nothing, but any key of the user's parks the prompt.
    await agent.type('\x05');
    expect(await reply).toMatchObject({ status: 409 });
    expect(await agent.discard()).toMatchObject({ status: 200 });
    await interrupt(agent);
    model.release();
    expect(model.heard.at(-1)).toBe('In normal mode. [held say]');
    await agent.type('i');
  });

  test.runIf(MATRIX).for<[string, (session: Session) => string | object]>([
    ['an edit', () => '[write notes.txt]'],
    ['a question', () => '[question]'],
    ['an MCP tool', () => call('mcp_notes_add_note', { text: 'Hello' })],
    ['a fetch', ({ model }) => call('web_fetch', { prompt: `Sum up ${model.url}/guide` })],
    ["a sub-agent's call", () => call('invoke_agent', { agent_name: 'generalist', prompt: '[shell errand]' })],
    ['a call that a hook asks about', () => call('glob', { pattern: 'ask-me' })],
    ['leaving plan mode', () => '[plan]'],
  ])('the dialog for %s waits for the notification', async ([name, cause], { agent, model, session }) => {
    if (name.includes('plan')) {
      await send(agent, '/plan');
      await outcome(agent, '[draft]', 'completed');
    }
    const [held, cue] = [slowHook(session), cause(session)];
    if (typeof cue !== 'string') model.answerNext(cue as ReturnType<typeof call>);
    await send(agent, typeof cue === 'string' ? cue : 'Go on.');
    await held();
    await agent.decision();
    expect(await agent.decisions()).toHaveLength(1);
    await press(agent, '\x03');
  });
});

describe('with its tools in a sandbox', () => {
  const test = testWithSession('gemini', (setUp, place) => {
    addSettings(place, { security: { toolSandboxing: true }, hooks: { AfterTool: hook(SLOW) } });
    return setUp;
  });

  test('a command that is stopped asks for more, and can then be interrupted', async ({ agent, model, session }) => {
    const outside = join(session.gateway.home, 'outside');
    put(join(outside, 'kept'), '');
    const held = slowHook(session);
    model.answerNext(shell(`touch ${outside}/new && sleep 600`));
    await send(agent, 'Write outside.');
    await decide(agent, 'sleep 600', 'allow');
    await held();
    // Gemini draws the list of what it asks for a moment after the rest of the dialog.
    await agent.shows('• Write:');
    await agent.until(async () => (await agent.state()).stability.stable);
    expect(await decide(agent, 'sleep 600', 'allow')).toMatchObject({
      title: expect.stringMatching(/Write: .*outside/),
      warnings: expect.arrayContaining([expect.stringMatching(/^This widens the sandbox: Write: .*outside/)]),
    });
    await agent.until(() => existsSync(join(outside, 'new')));
    await interrupt(agent);
  });

  test.runIf(MATRIX)('a command that asks for more at once can be interrupted too', async ({ agent, model }) => {
    model.answerNext(shell('sleep 500', { additional_permissions: { network: true } }));
    await send(agent, 'Use the network.');
    expect(await decide(agent, 'sleep 500', 'allow')).toMatchObject({
      title: expect.stringContaining('Network'),
      warnings: ['This reaches the network.'],
    });
    await agent.shows(/[⊶⊷] +Shell sleep 500/);
    await interrupt(agent);
  });
});

describe.runIf(MATRIX)('on demand', () => {
  const test = testWithSession('gemini');

  test.for<[string, Record<string, object>]>([
    ['the terminal buffer', { ui: { terminalBuffer: true } }],
    ['the minimal view', { ui: { loadingPhrases: 'all' } }],
    ['screen-reader mode', { ui: { accessibility: { screenReader: true } } }],
    ['escaped @ signs', { ui: { escapePastedAtSymbols: true } }],
    [
      'everything hidden',
      {
        ui: {
          ...{ hideFooter: true, hideBanner: true, hideWindowTitle: true, hideContextSummary: true },
          ...{ useBackgroundColor: false, showSpinner: false, showShortcutsHint: false, compactToolOutput: false },
        },
        hooksConfig: { notifications: false },
      },
    ],
    [
      'everything shown',
      {
        ui: {
          ...{ theme: 'ANSI Light', loadingPhrases: 'all', errorVerbosity: 'full', inlineThinkingMode: 'full' },
          ...{ showMemoryUsage: true, showModelInfoInChat: true, showStatusInTitle: true },
          ...{ collapseDrawerDuringApproval: false, footer: { showLabels: false } },
        },
        general: { enableNotifications: true },
      },
    ],
  ])('%s gives ready, working, a card and endings', async ([name, settings]) => {
    const session = await start({ ...settings, hooks: { BeforeAgent: hook(REFUSES, { sequential: true }) } });
    const { agent, model, made } = session;
    if (name.includes('minimal')) {
      await agent.type('\t\t');
      await agent.shows('press tab twice');
    }
    const request = await agent.enqueue('Tell me@example.com [held shell one]');
    await agent.until(async () => model.holding && (await agent.state()).diagnostics.activity === 'working');
    model.release();
    await decide(agent, 'touch one', 'allow');
    expect([(await agent.request(request, 'completed')).reply, made('one')]).toEqual(['That is done.', true]);
    await send(agent, '[held say]');
    await agent.until(() => model.holding);
    await interrupt(agent);
    await send(agent, 'FORBIDDEN');
    await agent.until(async () => (await agent.state()).last_turn.detail === REFUSAL);
  });
});
