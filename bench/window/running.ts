/** An Electron app as a user starts it. The debugger connects only afterwards, so that it slows no start-up. */
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { setTimeout } from 'node:timers/promises';
import { chromium, type Page } from '@playwright/test';

/** Start-up is over by then on a quiet machine. */
const UNDISTURBED_MS = 2000;

/** The keeper's name, as far as the system keeps it. */
const KEEPER = 'interlock-keepe\n';

export class Running {
  readonly page: Page;
  readonly #process: ChildProcess;
  readonly #startedAt: number;

  private constructor(process: ChildProcess, page: Page, startedAt: number) {
    this.#process = process;
    this.page = page;
    this.#startedAt = startedAt;
  }

  static async start(app: string, home: string): Promise<Running> {
    const { ELECTRON_RUN_AS_NODE: _asNode, ...env } = process.env;
    // Text is read from the DOM renderer.
    const flags = ['--remote-debugging-port=0', '--no-sandbox', '--disable-webgl'];
    const startedAt = Date.now();
    const child = spawn(process.execPath, [app, '--data-dir', join(home, 'data'), ...flags], {
      cwd: home,
      env: { ...env, HOME: home, SHELL: '/bin/bash' },
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    const [address] = await Promise.all([debuggerAddress(child.stderr), setTimeout(UNDISTURBED_MS)]);
    const [context] = (await chromium.connectOverCDP(address)).contexts();
    if (!context) throw new Error(`${app} has no browser context.`);
    return new Running(child, context.pages()[0] ?? (await context.waitForEvent('page')), startedAt);
  }

  /** Milliseconds from the spawn to the page's first performance entry of this name. */
  async timeTo(entry: string): Promise<number> {
    const time = await this.page.waitForFunction((name) => {
      const [first] = performance.getEntriesByName(name);
      return first && performance.timeOrigin + first.startTime;
    }, entry);
    return Number(await time.jsonValue()) - this.#startedAt;
  }

  /** Megabytes over Electron's own processes. `Pss` divides a shared page among its users, and `Rss` counts it for each. */
  memory(kind: 'Pss' | 'Rss'): number {
    const kilobytes = electronProcesses(String(this.#process.pid)).map((pid) => {
      const sizes = readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8');
      return Number(new RegExp(`^${kind}: +(\\d+)`, 'm').exec(sizes)?.[1]);
    });
    return kilobytes.reduce((sum, size) => sum + size) / 1024;
  }

  async stop(): Promise<void> {
    this.#process.kill();
    await once(this.#process, 'exit');
  }
}

async function debuggerAddress(log: Readable): Promise<string> {
  const said: string[] = [];
  for await (const line of createInterface(log)) {
    const [address] = /ws:\/\/\S+/.exec(line) ?? [];
    said.push(line);
    if (!address) continue;
    setImmediate(() => log.resume());
    return address;
  }
  throw new Error(`Electron did not start:\n${said.join('\n')}`);
}

/** The programs in the panes are left out. */
function electronProcesses(pid: string): string[] {
  const name = (process: string): string => readFileSync(`/proc/${process}/comm`, 'utf8');
  const parents = new Map(
    readdirSync('/proc')
      .filter((entry) => /^\d+$/.test(entry))
      .map((entry) => [entry, parentOf(entry)]),
  );
  const family = [pid];
  for (const member of family) {
    for (const [child, parent] of parents)
      if (parent === member && [name(pid), KEEPER].includes(name(child))) family.push(child);
  }
  return family;
}

function parentOf(pid: string): string | undefined {
  try {
    return /^PPid:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1];
  } catch {
    // It has exited since it was listed.
    return undefined;
  }
}
