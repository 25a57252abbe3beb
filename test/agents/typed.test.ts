import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { findProgram } from '../../src/main/agents/environment.ts';
import { type AgentName, mainly } from './rig/homes.ts';
import { startSession } from './rig/session.ts';
import { promptOnceSettled, sendConfirmed } from './rig/user.ts';

const UNAVAILABLE = { status: 503, body: { detail: { error_code: 'unavailable' } } };

test.each(mainly('claude', 'codex', 'copilot', 'gemini', 'kimi', 'opencode'))(
  '%s typed into a shell is hooked, survives suspension, and leaves a guarded shell',
  async (name) => {
    const { agent: launched, gateway, model, spec, made, stop } = await startSession(name);
    onTestFinished(stop);
    await launched.close();
    const pane = await gateway.launch({ ...spec, command: ['bash', '--norc'], env: { ...spec.env, PS1: 'ready> ' } });
    const profile = () => gateway.core.agents.get(pane.id).view().profile;
    await pane.shows('ready>');
    await pane.type(`${spec.command.join(' ')}\r`);
    await pane.ready(60_000);
    expect(profile()).toBe(name);

    model.answerOnceOffered('report_task', { text: ['I have the tools.'] });
    await sendConfirmed(pane, 'A first prompt.');
    await pane.ready();
    expect((await pane.state()).last_turn).toMatchObject({ result: 'success', source: 'hook' });
    expect(model.lastRequest).toContain('report_task');
    const { label, title } = gateway.core.agents.get(pane.id).view();
    expect([pane.name, title]).toEqual(['shell', `${label} (A first prompt.)`]);

    // Kimi Code is stopped and ended by signals, which covers an agent that has no say in either.
    // Gemini CLI and Qwen Code take Ctrl+Z to undo.
    const bySignal = ['kimi', 'gemini', 'qwen'].includes(name);
    if (bySignal) process.kill(-Number(gateway.core.agents.get(pane.id).terminal.foregroundGroup()), 'SIGTSTP');
    else await pane.type('\x1a');
    // The shell may throw away what is typed before its prompt.
    await pane.shows(/Stopped[\s\S]*ready>/);
    expect(await pane.prompt('touch suspended', 'always')).toMatchObject(UNAVAILABLE);
    await pane.type('fg\r');
    if (!bySignal) {
      await pane.ready();
      await sendConfirmed(pane, 'A second prompt.');
      await pane.ready();
      await promptOnceSettled(pane, name === 'pi' ? '/quit' : '/exit');
    } else {
      await pane.until(async () => !(await pane.state()).refusal_reasons.includes('foreground=false'));
      process.kill(-Number(gateway.core.agents.get(pane.id).terminal.foregroundGroup()), 'SIGTERM');
    }

    await pane.until(() => profile() === 'shell');
    expect(await pane.prompt('touch exited', 'always')).toMatchObject(UNAVAILABLE);
    expect([made('suspended'), made('exited'), model.timesHeard('A first prompt.')]).toEqual([false, false, 1]);

    // How each agent resumes is in resume.test.ts, so one will do here.
    if (name !== 'claude') return;
    const [past] = (await gateway.operate('history.list', { query: 'first prompt' })).conversations;
    const resumed = gateway.attach(await gateway.operate('history.resume', { id: past.id }));
    await resumed.shows('A first prompt.', 60_000);
    expect(gateway.core.agents.get(resumed.id).view()).toMatchObject({ profile: name, cwd: gateway.cwd });
  },
);

/** Starts the real agent from a bash whose start-up file is `rc`. Both get the path of its program. */
async function typedAfter(name: AgentName, rc: (path: string) => string, program: (path: string) => string) {
  const session = await startSession(name);
  const { agent: launched, gateway, spec } = session;
  onTestFinished(session.stop);
  await launched.close();
  const path = findProgram(name, process.env, '/');
  mkdirSync(join(gateway.home, '.local/share/fish/generated_completions'), { recursive: true });
  writeFileSync(join(gateway.home, '.bashrc'), `PS1='ready> '\n${rc(path)}`);
  const pane = await gateway.launch({ ...spec, command: ['bash'] });
  await pane.shows(/[>#]\s*$/);
  await pane.type(`${[program(path), ...spec.command.slice(1)].join(' ')}\r`);
  await pane.ready(60_000);
  expect(gateway.core.agents.get(pane.id).view().profile).toBe(name);
  return { ...session, pane };
}

test.each([
  ['an alias to its path', (path: string) => `alias claude=${path}`],
  ['exec fish', () => 'exec fish'],
])('claude typed behind %s is hooked', async (_, rc) => {
  const { pane, model } = await typedAfter('claude', rc, () => 'claude');
  await sendConfirmed(pane, 'A first line.\nA second line.');
  await pane.ready();
  expect(await pane.state()).toMatchObject({ last_turn: { source: 'hook' }, diagnostics: { fenced: true } });
  expect(model.timesHeard('A first line.\nA second line.')).toBe(1);
});

test.each(mainly('claude', 'codex'))(
  '%s typed by its path is tracked by its screen, and takes a prompt of many lines',
  async (name) => {
    const { pane, model, gateway } = await typedAfter(
      name,
      () => '',
      (path) => path,
    );
    const prompt = Array.from({ length: 1000 }, (_, line) => `Line ${line}.`).join('\n');
    const sending = promptOnceSettled(pane, prompt);
    // The core stalls between two lines. An agent that gave up on the paste would take the rest for keys.
    const isMidPaste = pane.until(() => !gateway.core.agents.get(pane.id).terminal.hasWrittenAll);
    expect(await Promise.race([isMidPaste, sending])).toBe(true);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1500);
    expect(await sending).toMatchObject({ status: 200 });
    await pane.until(() => model.timesHeard(prompt));
    await pane.ready();
    expect(model.timesHeard(prompt)).toBe(1);
    expect(await pane.state()).toMatchObject({ observation_channels: [{ state: 'screen_only' }] });
  },
);
