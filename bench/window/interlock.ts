/** The real app on a scratch home, with shells in its panes. */
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Locator } from '@playwright/test';
import { Running } from './running.ts';

export const INTERLOCK = resolve(import.meta.dirname, '../..');
export const ENDLESS_FLOOD = 'while cat flood.txt; do :; done';

export interface Shell {
  /** The rows that the window draws. */
  readonly rows: Locator;
  /** Types through the gateway, so the pane need not be in view. */
  type(data: string): Promise<void>;
  /** Brings it into view, with the keyboard. */
  reveal(): Promise<void>;
  /** Opens a tab over it. */
  cover(): Promise<void>;
}

export async function inScratchHome<T>(work: (home: string) => Promise<T>): Promise<T> {
  const home = mkdtempSync(join(tmpdir(), 'interlock-bench-'));
  try {
    return await work(home);
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}

export async function whileRunning<T>(app: string, home: string, work: (running: Running) => Promise<T>): Promise<T> {
  const running = await Running.start(app, home);
  try {
    return await work(running);
  } finally {
    await running.stop();
  }
}

export async function openShell({ page }: Running, home: string, name: string): Promise<Shell> {
  await page.getByRole('button', { name: 'Commands' }).waitFor();
  const { url, token } = JSON.parse(readFileSync(join(home, 'data/gateway.json'), 'utf8'));
  const call = async (path: string, body?: object): Promise<Response> => {
    const reply = await fetch(`${url}/v1/agents${path}`, {
      method: body ? 'POST' : 'GET',
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
      body: body && JSON.stringify(body),
    });
    if (!reply.ok) throw new Error(await reply.text());
    return reply;
  };
  const rows = page.getByRole('region', { name: `${name} pane` }).locator('.xterm-rows');
  const shell: Shell = {
    rows,
    type: async (data) => void (await call(`/${name}/input`, { data })),
    async reveal() {
      await page.locator('.pane-title').getByText(name, { exact: true }).click();
      await rows.getByText(/\S/).first().waitFor();
    },
    async cover() {
      await shell.reveal();
      await page.keyboard.press('Control+Shift+T');
      await rows.waitFor({ state: 'hidden' });
    },
  };
  await call('', { name, profile: 'shell', cwd: home });
  await shell.reveal();
  return shell;
}

/** Gives the date, in milliseconds, at which the window first draws this text. */
export function drawn({ rows }: Shell, text: string): Promise<number> {
  return rows.evaluate(
    (element, wanted) =>
      new Promise<number>((resolve) => {
        const look = (): void => {
          if (!element.textContent.includes(wanted)) return;
          changes.disconnect();
          resolve(Date.now());
        };
        const changes = new MutationObserver(look);
        changes.observe(element, { childList: true, subtree: true });
        look();
      }),
    text,
  );
}
