/** Runs the core in this process, or the install under test, on a scratch data folder, and calls it over HTTP as a script would. */
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { startCore } from '../../src/main/core.ts';
import { GATEWAY } from '../../src/main/rights/caller.ts';
import { orElse } from '../../src/main/terminal/or-else.ts';
import type { AgentSpec } from '../../src/shared/agents.ts';
import type { Clock } from '../../src/shared/clock.ts';
import type { AnswerRequest, Decision } from '../../src/shared/decisions.ts';
import type { RecordedEvent } from '../../src/shared/events.ts';
import type { AgentState } from '../../src/shared/state.ts';
import { INSTALLED, startInstalled } from './installed.ts';

export const APP_ROOT = join(import.meta.dirname, '../..');

/** Waits until the probe gives something truthy. The limit only bounds a failure. */
export async function until<T>(probe: () => T | Promise<T>, timeout = 40_000) {
  for (const end = performance.now() + timeout; performance.now() < end; await pause(10)) {
    const found = await probe();
    if (found) return found;
  }
  throw new Error(`Still not so after ${timeout} ms: ${probe}`);
}

export type Gateway = Awaited<ReturnType<typeof startGateway>>;
export type Agent = ReturnType<ReturnType<typeof gatewayAt>['attach']>;

/** `home` becomes the panes' HOME. One that the caller gives is the caller's to remove. */
export async function startGateway(
  options: { home?: string; appRoot?: string; env?: NodeJS.ProcessEnv; calendar?: Clock; window?: boolean } = {},
) {
  const home = options.home ?? realpathSync(mkdtempSync(join(tmpdir(), 'interlock-test-')));
  const dataDir = join(home, 'data');
  mkdirSync(home, { recursive: true });
  const core = await (INSTALLED ? startInstalled : startCore)({
    dataDir,
    appRoot: options.appRoot ?? APP_ROOT,
    calendar: options.calendar,
    window: options.window,
    env: { ...process.env, ...options.env, HOME: home },
  });
  /** Calls an operation by its name, with no HTTP between. */
  const operate = (name: string, input: object = {}) =>
    core.api.call(name, input, { caller: GATEWAY, signal: new AbortController().signal });

  async function stop() {
    await core.close();
    if (!options.home) rmSync(home, { recursive: true, force: true });
  }

  /** Waits until the tracker has read what the screen shows, which two repaints close together could otherwise hide from it. */
  async function tracked(id: string) {
    const terminalNow = () => core.agents.find(id)?.terminal;
    const terminal = terminalNow();
    if (!terminal || terminal.settled) return;
    let isFramed = false;
    terminal.once('frame', () => {
      isFramed = true;
    });
    await until(() => isFramed || terminalNow() !== terminal);
  }
  const inside = INSTALLED ? [] : [() => core.events.since(0), tracked];
  return { ...gatewayAt(home, ...inside), core, operate, stop };
}

export function loggedEvents(dataDir: string): RecordedEvent[] {
  const lines = readFileSync(join(dataDir, 'events.jsonl'), 'utf8').split('\n');
  return lines.flatMap((line) => orElse(() => JSON.parse(line), []));
}

/** Calls the Interlock that runs on the data folder in this home. */
export function gatewayAt(
  home: string,
  events = () => loggedEvents(join(home, 'data')),
  tracked = async (_id: string) => {},
) {
  const [dataDir, cwd] = [join(home, 'data'), join(home, 'demo')];
  mkdirSync(cwd, { recursive: true });
  const { url, token } = JSON.parse(readFileSync(join(dataDir, 'gateway.json'), 'utf8'));

  async function call(method: string, path: string, body?: unknown, bearer: string = token) {
    const headers = { authorization: `Bearer ${bearer}` };
    const response = await fetch(url + path, {
      method,
      headers,
      body: body === undefined ? null : JSON.stringify(body),
    });
    return { status: response.status, body: await response.json() };
  }

  async function launch(spec: AgentSpec) {
    const created = await call('POST', '/v1/agents', { cwd, ...spec });
    if (created.status !== 201) throw new Error(`could not launch: ${JSON.stringify(created.body)}`);
    return attach(created.body);
  }

  /** A handle on a pane that is already open. */
  function attach({ id, name }: { id: string; name: string }) {
    const base = `/v1/agents/${id}`;
    const agent = {
      id: id as string,
      name: name as string,
      base,
      state: async (): Promise<AgentState> => (await call('GET', `${base}/state`)).body,
      screen: async (): Promise<string> => (await call('GET', `${base}/screen`)).body.text,
      type: (data: string) => call('POST', `${base}/input`, { data }),
      prompt: (prompt: string, admission_policy = 'ready_only', rest = {}) =>
        call('POST', `${base}/control/prompt`, { prompt, admission_policy, ...rest }),
      submission: async (submissionId: string) => (await call('GET', `/v1/submissions/${submissionId}`)).body,
      enqueue: async (prompt: string): Promise<string> =>
        (await call('POST', `${base}/requests`, { kind: 'submit_prompt', payload: { prompt } })).body.request_id,
      enqueueInterrupt: async (): Promise<string> =>
        (await call('POST', `${base}/requests`, { kind: 'interrupt' })).body.request_id,
      requests: async () => (await call('GET', `${base}/requests`)).body,
      /** Waits until the queued request is in that state, and gives it. */
      request: (requestId: string, state: string, timeout?: number) =>
        agent.until(
          async () =>
            (await agent.requests()).requests.find((found) => found.request_id === requestId && found.state === state),
          timeout,
        ),
      resume: () => call('POST', `${base}/control/resume`, {}),
      discard: () => call('POST', `${base}/control/discard`, {}),
      decisions: async (): Promise<Decision[]> =>
        (await call('GET', '/v1/decisions')).body.decisions.filter((decision) => decision.agent_id === id),
      /** Waits for a decision that the user could answer now. */
      decision: () => agent.until(async () => (await agent.decisions()).find((decision) => decision.needs_user)),
      /** Takes an option's id, or the whole body. */
      answer: (decision: { id: string }, answer: string | AnswerRequest) =>
        call(
          'POST',
          `/v1/decisions/${decision.id}/answer`,
          typeof answer === 'string' ? { option_id: answer } : answer,
        ),
      ready: (timeout?: number) => agent.until(async () => (await agent.state()).submit_ready, timeout),
      async shows(text: string | RegExp, timeout?: number) {
        await agent.until(async () => {
          const screen = await agent.screen();
          return typeof text === 'string' ? screen.includes(text) : text.test(screen);
        }, timeout);
        await tracked(id);
        return true;
      },
      events: () => events().filter((event) => event.agent_id === id),
      close: () => call('DELETE', base),
      /** As `until`, with the screen and the state in the failure. */
      until: <T>(probe: () => T | Promise<T>, timeout?: number) =>
        until(probe, timeout).catch(async (cause) => {
          throw new Error(`${probe}\n${await agent.screen()}\n${JSON.stringify(await agent.state())}`, { cause });
        }),
    };
    return agent;
  }

  return { home, dataDir, cwd, url: url as string, token: token as string, call, launch, attach };
}
