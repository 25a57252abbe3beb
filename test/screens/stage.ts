/** One real agent on a terminal, launched as a pane launches it, and watched without any screen rule. */
import { once } from 'node:events';
import { mkdirSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { finishLaunch, prepareLaunch } from '../../src/main/agents/launch.ts';
import { findVersion } from '../../src/main/agents/version.ts';
import type { HookFact } from '../../src/main/providers/hook-event.ts';
import { providerById } from '../../src/main/providers/registry.ts';
import { Terminal } from '../../src/main/terminal/terminal.ts';
import type { SavedScreen } from '../../src/shared/agents.ts';
import { systemClock } from '../../src/shared/clock.ts';
import { type AgentName, SET_UP, scratchHome } from '../agents/rig/homes.ts';
import { ScriptedModel } from '../agents/rig/model.ts';
import { CAST } from './cast.ts';
import type { Scene } from './scenes.ts';

export interface Size {
  cols: number;
  rows: number;
}

const APP_ROOT = join(import.meta.dirname, '../..');
const GIVE_UP_MS = 90_000;
const POLL_MS = 20;
/** No agent says when it has finished drawing, so a screen is taken once it has held still for this long. */
const STILL_MS = 500;
/** Spinners, logos, blinking bullets and running times, which never hold still. */
const ANIMATED = /[\u2800-\u28ff🌑-🌘·✢✳✶✻✽*●◉◎○•◦■⬝\s]|\d+s\b/gu;

export type Stage = Awaited<ReturnType<typeof openStage>>;

export async function openStage(name: AgentName, { setting }: Scene, size: Size) {
  const [provider, actor, home] = [providerById(name), CAST[name], scratchHome()];
  const model = await ScriptedModel.start();
  const place = { home, cwd: join(home, 'demo'), modelUrl: model.url };
  mkdirSync(place.cwd);
  const setUp = SET_UP[name](place);
  if (setting === 'untrusted') actor.distrust?.(place);

  const fired = new Set<HookFact['kind']>();
  const readHook = provider.hookReader();
  const hooks = createServer(async (request, response) => {
    const events = await json(request).then(readHook, () => []);
    for (const { kind } of events) fired.add(kind);
    response.setHeader('content-type', 'application/json').end('{}');
  });
  await once(hooks.listen(0, '127.0.0.1'), 'listening');
  const env = {
    PATH: process.env.PATH ?? '',
    HOME: home,
    LANG: 'C.UTF-8',
    TERM: 'xterm-256color',
    COLORTERM: 'truecolor',
    INTERLOCK_URL: `http://127.0.0.1:${(hooks.address() as AddressInfo).port}`,
    INTERLOCK_TOKEN: 'made-up',
    ...setUp.env,
  };
  const command = [...setUp.command, ...(setting === 'mcp' ? actor.connect(place) : [])];
  const request = { provider, command, cwd: place.cwd, env, runDir: join(home, 'run'), appRoot: APP_ROOT };
  const version = await findVersion(provider, request);
  const launch = prepareLaunch(request);
  const program = { command: launch.command, cwd: place.cwd, env: { ...env, ...launch.env }, ...size };
  const terminal = new Terminal(program, systemClock);
  const text = () => terminal.screen.frame().lines.join('\n');
  let bytes = 0;
  terminal.on('output', (data) => {
    bytes += Buffer.byteLength(data);
  });

  async function until(what: string, holds: () => boolean) {
    const deadline = Date.now() + GIVE_UP_MS;
    while (!holds()) {
      if (Date.now() > deadline) throw new Error(`Waited in vain for ${what}:\n${text().replace(/\n{3,}/g, '\n\n')}`);
      await setTimeout(POLL_MS);
    }
  }

  function holdsStill() {
    let [last, since] = ['', Date.now()];
    return until('the screen to hold still', () => {
      const now = text().replace(ANIMATED, '');
      if (now !== last) [last, since] = [now, Date.now()];
      return now !== '' && Date.now() - since >= (actor.stillMs ?? STILL_MS) && terminal.settled;
    });
  }

  return {
    model,
    fired,
    world: { ...place, ...actor },
    submitKey: provider.keys.submit,
    until,
    holdsStill,
    hasStarted: () => until('its first hook', () => !provider.announcesStart || fired.has('session_started')),
    inert: (text: string) => provider.paste?.inert(text) ?? text,
    takesInPaste: () => setTimeout(3 * (provider.paste?.settleMs ?? 0)),
    type: (keys: string) => terminal.type(keys),
    shows: (words: string) =>
      until(JSON.stringify(words), () => text().replace(/\s+/g, ' ').toLowerCase().includes(words.toLowerCase())),

    async capture({ cols, rows }: Size): Promise<SavedScreen & { text: string }> {
      if (cols !== terminal.size.cols || rows !== terminal.size.rows) {
        const before = bytes;
        terminal.resize(cols, rows);
        await until('a repaint', () => bytes > before);
      }
      await holdsStill();
      const ansi = terminal.screen.serialize({ scrollback: false });
      return { provider: name, version, cols, rows, title: terminal.screen.frame().title, ansi, text: text() };
    },

    async close() {
      await terminal.close();
      finishLaunch(launch.scratch);
      model.close();
      hooks.close().closeAllConnections();
      rmSync(home, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
