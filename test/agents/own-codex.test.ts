/** Codex under a heavy user's set-up. */
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import type { Agent } from '../support/gateway.ts';
import { put, SET_UP } from './rig/homes.ts';
import { type Session, START_MS, startSession } from './rig/session.ts';
import { decide, interrupt, press, send, sendConfirmed } from './rig/user.ts';
import { addHook, editConfig, heavyUser } from './rig/users/codex.ts';

const ALLOW = { hookSpecificOutput: { hookEventName: 'PermissionRequest', decision: { behavior: 'allow' } } };
const ESCALATED = { sandbox_permissions: 'require_escalated', justification: 'Run it?' };

let session: Session;
let agent: Agent;
let model: Session['model'];

beforeAll(async () => {
  session = await startSession('codex', (setUp, place) => {
    addHook(place, 'PermissionRequest', `if grep -q trusted-; then echo '${JSON.stringify(ALLOW)}'; fi`);
    const notes = { command: 'node', args: [join(import.meta.dirname, 'rig/asking-server.mjs')], cwd: place.cwd };
    editConfig(place, (config) => Object.assign(config, { mcp_servers: { notes } }));
    return heavyUser(setUp, place);
  });
  ({ agent, model } = session);
}, 2 * START_MS);
afterAll(() => session?.stop());
beforeEach(() => agent.ready());

async function anotherPane(command: string[], env = {}) {
  const pane = await session.gateway.launch({ ...session.spec, command, env: { ...session.spec.env, ...env } });
  onTestFinished(() => pane.close());
  await pane.ready(START_MS);
  return pane;
}

async function startLongCommand(pane: Agent, file: string, rest = {}) {
  const input = { cmd: `touch ${file}; sleep 600`, yield_time_ms: 30_000, ...rest };
  model.answerNext({ calls: [{ name: 'exec_command', input }] });
  await send(pane, 'Run the long one.');
}

/** The interrupt hands the queued prompt back, in vim's normal mode. */
async function expectReachableDuring(pane: Agent, file: string) {
  await pane.until(async () => session.made(file) && (await pane.decisions()).length === 0);
  await sendConfirmed(pane, `During ${file}.\nAnd more.`, 'if_no_pending');
  await interrupt(pane);
  await pane.until(async () => (await pane.state()).parked_submission);
  expect(await pane.discard()).toMatchObject({ status: 200 });
  await pane.ready();
  expect(model.timesHeard(`During ${file}`)).toBe(0);
}

test('has one turn, with the last reply, when a stop hook sends it back to work', async () => {
  const before = agent.events().length;
  model.answerNext({ text: ['Nearly.'] }, { text: ['Checked.'] });
  expect(await agent.request(await agent.enqueue('Do it.'), 'completed')).toMatchObject({ reply: 'Checked.' });
  const events = agent.events().slice(before);
  expect(events.filter(({ kind }) => kind === 'turn_ended')).toMatchObject([{ result: 'success' }]);
});

test("fails a refused prompt with the hook's words", async () => {
  const { detail } = await agent.request(await agent.enqueue('FORBIDDEN fruit'), 'failed');
  expect([detail, model.timesHeard('FORBIDDEN')]).toEqual([expect.stringMatching(/: Not on my watch$/), 0]);
});

test('takes a prompt and an interrupt during a long command in its sandbox', async () => {
  await startLongCommand(agent, 'sandboxed');
  await expectReachableDuring(agent, 'sandboxed');
});

test('takes them during one that was allowed from its card', async () => {
  await startLongCommand(agent, 'carded', ESCALATED);
  await decide(agent, 'touch carded', 'allow');
  await expectReachableDuring(agent, 'carded');
});

test("takes them during one that the user's hook allowed", async () => {
  await startLongCommand(agent, 'trusted-one', ESCALATED);
  await expectReachableDuring(agent, 'trusted-one');
});

test('takes them during one that auto-review allowed', async () => {
  const pane = await anotherPane(['codex', '--approve-for-me']);
  model.answerAside = () =>
    JSON.stringify({ risk_level: 'low', user_authorization: 'high', outcome: 'allow', rationale: 'Fine.' });
  await startLongCommand(pane, 'reviewed', ESCALATED);
  await expectReachableDuring(pane, 'reviewed');
});

test("pastes nothing while an MCP server could open a form, which is the user's to answer", async () => {
  model.answerNext({ calls: [{ name: 'look_up', namespace: 'mcp__notes', input: {} }] });
  await send(agent, 'Look it up.');
  await agent.until(() => session.made('called'));
  expect(await agent.prompt('Meanwhile.', 'if_no_pending')).toMatchObject({
    body: { detail: { error_code: 'AGENT_BUSY', details: { paste_delivered: false } } },
  });
  put(join(session.gateway.cwd, 'ask'), '');
  expect(await agent.decision()).toMatchObject({ kind: 'other', detail: expect.stringContaining('Which notebook?') });
  await press(agent, '\x1b');
  await agent.until(() => model.lastRequest.includes('The form came back: cancel'));
});

test("denies and interrupts with the user's keys, in raw output with no alternate screen", async () => {
  const settings = [
    'raw_output_mode=true',
    'status_line=[]',
    'keymap.approval={approve="3",decline="y"}',
    'keymap.list={accept="f9",cancel="f10"}',
    'keymap.chat.interrupt_turn=f12',
  ];
  const pane = await anotherPane(['codex', '--no-alt-screen', ...settings.flatMap((each) => ['-c', `tui.${each}`])]);
  await send(pane, '[shell denied]');
  await decide(pane, 'touch denied', 'deny');
  await pane.ready();
  expect(session.made('denied')).toBe(false);

  await send(pane, '[held say]');
  await pane.until(() => model.holding);
  await interrupt(pane);
  model.release();
});

test('starts at 0.146, with its hooks and no question about them', async () => {
  const { home, cwd } = session.gateway;
  SET_UP.codex({ home: join(home, 'old'), cwd, modelUrl: model.url });
  const pane = await anotherPane([process.env.INTERLOCK_OLD_CODEX], { CODEX_HOME: join(home, 'old/.codex') });
  await send(pane, '[shell old]');
  await decide(pane, 'touch old', 'allow');
  await pane.ready();
  expect([session.made('old'), await pane.state()]).toMatchObject([
    true,
    { last_turn: { result: 'success', source: 'hook' }, diagnostics: { fenced: true } },
  ]);

  await send(pane, '[held say]');
  await pane.until(() => model.holding);
  await interrupt(pane);
  model.release();
});
