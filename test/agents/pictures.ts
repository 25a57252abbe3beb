/** `npm run pictures:agents`: redraws the pictures that show real agents. Their other cards go to /tmp/cards, for a look. */
import { rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { expect } from '@playwright/test';
import { onTestFinished, test } from 'vitest';
import { Desktop } from '../../e2e/desktop.ts';
import { gatewayAt, until } from '../support/gateway.ts';
import { makeRepository } from '../support/repository.ts';
import { startFarMachine } from '../support/sshd.ts';
import type { Dialect, Reply } from './rig/dialects.ts';
import { type AgentName, put, SET_UP, scratchHome } from './rig/homes.ts';
import { allowanceHeaders, LIMIT_REACHED } from './rig/limits.ts';
import { type Failure, ScriptedModel } from './rig/model.ts';
import { START_MS } from './rig/session.ts';

const README_PICTURE = resolve(import.meta.dirname, '../../docs/images/window.png');
const SIDEBAR_PICTURE = resolve(import.meta.dirname, '../../docs/images/sidebar.png');
const OVERVIEW_PICTURE = resolve(import.meta.dirname, '../../docs/images/overview.png');
const HOSTS_PICTURE = resolve(import.meta.dirname, '../../docs/images/hosts.png');
const shown = expect.configure({ timeout: START_MS });

const FIXED_WAIT = '      await sleep(1000);';
const BACK_OFF = `      // Jitter keeps callers from coming back together.
      const delay = Math.min(250 * 2 ** attempt, 8000);
      await sleep(delay * (0.5 + Math.random()));`;
const RETRY = `import { setTimeout as sleep } from 'node:timers/promises';

export async function retry<T>(send: () => Promise<T>): Promise<T> {
  for (let attempt = 0; ; attempt++) {
    try {
      return await send();
    } catch (error) {
      if (attempt === 5) throw error;
${FIXED_WAIT}
    }
  }
}
`;
const CALLERS = `Three places call \`retry\`:

- \`src/checkout.ts\` charges the card
- \`src/stock.ts\` reserves the items
- \`src/mail.ts\` sends the receipt

Only the charge is unsafe to repeat. It needs an idempotency key.`;
const NOTES = `Here is a draft for the changelog:

**Fixed.** Failed requests now wait longer after each attempt, from 250 ms up to 8 s, so a short outage no longer ends in a burst of retries.

**Changed.** A charge is sent with an idempotency key, so a retry after a timeout cannot bill twice.

**Added.** The retry tests run on a fake clock, and take no time.

Shall I add it to CHANGELOG.md?`;
const VAT = `3 tests fail; should I fix them or revert?

VAT is now rounded per line in \`src/vat.ts:14\`. These tests still expect it rounded once, on the total:

| Test | Expects | Gets |
| --- | --- | --- |
| three small items | 0.57 | 0.58 |
| mixed rates | 12.40 | 12.41 |
| a credit note | -3.80 | -3.81 |`;
const PLAN = `# Make the charge safe to retry

A timeout can hide a charge that **did** go through, so a retry may bill twice.

## Steps

1. Give each order an idempotency key in \`src/checkout.ts\`.
2. Send it with every attempt, as [the API asks](https://example.com/docs/idempotency).
3. Test a timeout that follows a successful charge.

\`\`\`ts
await retry(() => charge(order, { idempotencyKey: order.id }));
\`\`\`

| Risk | Guard |
| --- | --- |
| A key is reused | It is the order's id |`;
const QUESTIONS = [
  {
    question: 'Where should the key be kept?',
    header: 'Storage',
    multiSelect: false,
    options: [
      { label: 'With the order', description: 'One more column' },
      { label: 'In Redis', description: 'Expires after a day' },
    ],
  },
  {
    question: 'Which failures are retried?',
    header: 'Failures',
    multiSelect: true,
    options: [
      { label: 'Timeouts', description: 'No reply within 30 s' },
      { label: 'Rate limits', description: 'Status 429' },
    ],
  },
];

interface Start {
  command?: string[];
  cwd?: string;
  /** Typed into a shell, as a user would. */
  typed?: boolean;
}

type Answer = (dialect: Dialect) => Reply | Failure;

/** The app on a scratch home, and a way to start real agents in it, by default in `folder`. */
async function openApp(home: string, folder: string, env = {}) {
  const desktop = await Desktop.launch(home, env);
  const { page } = desktop;
  const models: ScriptedModel[] = [];
  onTestFinished(async () => {
    await desktop.app.close();
    for (const model of models) model.close();
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  });

  const stateOf = async (name: string) => (await desktop.call('GET', `/agents/${name}/state`)).body;
  const start = async (name: string, agent: AgentName, { command, cwd = folder, typed }: Start = {}) => {
    const model = await ScriptedModel.start();
    models.push(model);
    const setUp = SET_UP[agent]({ home, cwd, modelUrl: model.url });
    const program = typed ? ['bash', '--norc'] : (command ?? setUp.command);
    await desktop.call('POST', '/agents', { name, cwd, ...setUp, command: program });
    if (typed) await desktop.call('POST', `/agents/${name}/input`, { data: `clear; ${setUp.command.join(' ')}\r` });
    const ask = async (prompt: string, ...replies: Answer[]) => {
      await until(async () => (await stateOf(name)).submit_ready, START_MS);
      model.answerNext(...replies);
      await desktop.call('POST', `/agents/${name}/requests`, { kind: 'submit_prompt', payload: { prompt } });
    };
    /** Takes the first option of its next request. */
    const agree = () =>
      until(async () => {
        const { decisions } = (await desktop.call('GET', '/decisions')).body;
        const { id, options } = decisions.find(({ agent }) => agent === name) ?? {};
        return id && (await desktop.call('POST', `/decisions/${id}/answer`, { option_id: options[0].id })).status < 300;
      }, START_MS);
    return { ...desktop.pane(name), model, ask, agree };
  };
  /** Waits until the agents have redrawn, and every open card takes answers. */
  const settle = async () => {
    for (const { name } of (await desktop.call('GET', '/agents')).body.agents) {
      // An agent may animate for as long as it waits, and is pictured as it is.
      await until(async () => (await stateOf(name)).stability.stable, 5000).catch(() => {});
    }
    await shown(page.locator('.decision[data-folded="false"][data-armed="false"]')).toHaveCount(0);
    await page.mouse.move(0, 0);
  };
  // Agents ask the core for the terminal's colours as they start, and the pictures are dark.
  await desktop.inMain(({ nativeTheme }) => {
    nativeTheme.themeSource = 'dark';
  });
  return { desktop, page, start, settle };
}

test('real agents ask', { timeout: 600_000 }, async () => {
  const home = scratchHome();
  const cwd = makeRepository(join(home, 'storefront'), 'fix/retry-backoff');
  const file = join(cwd, 'src/retry.ts');
  put(file, RETRY);
  const { desktop, page, start, settle } = await openApp(home, cwd);
  const look = async (view: string) => {
    await settle();
    for (const colorScheme of ['light', 'dark'] as const) {
      await page.emulateMedia({ colorScheme });
      // A terminal redraws at the frame after a change of theme.
      await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))));
      await page.screenshot({ path: join(tmpdir(), 'cards', `${view}-${colorScheme}.png`), animations: 'disabled' });
    }
  };
  const lookInInbox = async (view: string, name: string) => {
    await desktop.press('inbox');
    await page.getByRole('dialog', { name: 'Inbox' }).getByRole('option', { name }).click();
    await look(view);
    await page.keyboard.press('Escape');
  };

  await page.setViewportSize({ width: 1600, height: 1000 });
  const api = await start('api', 'claude');
  const tests = await start('tests', 'codex');
  const audit = await start('audit', 'gemini');
  const notes = await start('notes', 'kimi');
  await notes.card.getByRole('button', { name: 'Trust', exact: true }).click({ timeout: START_MS });
  await api.ask(
    'Make the retry loop back off',
    () => ({ calls: [{ name: 'Read', input: { file_path: file } }] }),
    (dialect) => ({ calls: [dialect.edit(file, FIXED_WAIT, BACK_OFF)] }),
  );
  await tests.ask('Test the retries with a fake clock', (dialect) => {
    const { name, input } = dialect.shell('npm install --save-dev @sinonjs/fake-timers');
    return { calls: [{ name, input: { ...input, justification: 'May I fetch a fake clock for the retry tests?' } }] };
  });
  await audit.ask('Who calls retry, and is that safe?', () => ({ text: [CALLERS] }));
  await notes.ask('Draft the changelog entry', () => ({ text: [NOTES] }));
  for (const { card } of [api, tests]) await shown(card).toBeVisible();
  for (const [name, reply] of Object.entries({ audit: 'idempotency', notes: 'outage' })) {
    await shown(desktop.pane(name).screen).toContainText(reply);
  }
  await api.card.getByRole('heading').click();
  await settle();
  // Kimi Code's banner names the scratch folder, until a long enough reply scrolls it away.
  await shown(page.locator('body')).not.toContainText(dirname(home));
  await page.screenshot({ path: README_PICTURE, animations: 'disabled' });

  await audit.ask('Add the key', () => {
    const questions = QUESTIONS.map((question) => ({ ...question, type: 'choice' }));
    return { calls: [{ name: 'ask_user', input: { questions } }] };
  });
  await notes.ask('Commit it', (dialect) => ({ calls: [dialect.shell('git commit -am "Back off between retries"')] }));
  for (const { card } of [audit, notes]) await shown(card).toBeVisible();
  await page.setViewportSize({ width: 1920, height: 1080 });
  await look('1920');
  await page.setViewportSize({ width: 1280, height: 720 });
  await look('1280-bars');
  for (const { card } of [api, tests, audit, notes])
    await card.getByRole('button', { name: 'Show the request' }).click();
  await look('1280-open');
  await lookInInbox('1280-inbox-edit', 'api');
  await lookInInbox('1280-inbox-command', 'tests');

  await desktop.call('DELETE', '/agents/api');
  const planner = await start('planner', 'claude', { command: ['claude', '--permission-mode', 'plan'] });
  await planner.ask(
    'Plan a safe retry of the charge',
    (dialect) => {
      const [planFile = ''] = /\/[\w./-]+\/plans\/[\w-]+\.md/.exec(planner.model.lastRequest) ?? [];
      return { calls: [dialect.write(planFile, PLAN)] };
    },
    (dialect) => dialect.plan(PLAN),
  );
  await shown(planner.card).toBeVisible();
  await lookInInbox('1280-inbox-plan', 'planner');
  await page.setViewportSize({ width: 1920, height: 1080 });
  await look('1920-plan');
});

test('a day with eight agents', { timeout: 600_000 }, async () => {
  const home = scratchHome();
  const storefront = makeRepository(join(home, 'storefront'), 'fix/retry-backoff');
  const billing = makeRepository(join(home, 'billing'), 'main');
  put(join(storefront, 'src/retry.ts'), RETRY);
  put(join(billing, 'test.sh'), 'sleep 600');
  put(
    join(storefront, 'serve.cjs'),
    "require('http').createServer().listen(5173, '127.0.0.1', () => console.log('Serving on port 5173'));",
  );
  const { desktop, page, start, settle } = await openApp(home, storefront);
  await page.setViewportSize({ width: 1280, height: 720 });
  const row = (name: string) => page.locator('.pane-row', { has: page.getByText(name, { exact: true }) });
  const says = (text: string) => () => ({ text: [text] });
  const runs = (command: string) => (dialect: Dialect) => ({ calls: [dialect.shell(command)] });
  const resetsAt = Date.now() + 2 * 3_600_000;
  const open = async (name: string, agent: AgentName, how: Start) => {
    const pane = await start(name, agent, how);
    pane.model.report = { tokens: { input: 84_000, output: 2000 }, headers: allowanceHeaders(37, resetsAt) };
    return pane;
  };

  const typed = await open('shell', 'claude', { typed: true });
  await desktop.call('POST', '/agents', { name: 'shell-2', command: ['node', 'serve.cjs'], cwd: storefront });
  const tests = await open('tests', 'codex', {});
  const gemini = await open('gemini', 'gemini', {});
  const button = await open('button', 'claude', {});
  await typed.ask('Who calls retry, and is that safe?', says(CALLERS));
  await tests.ask('Test the retries with a fake clock', runs('npm install fake-timers'));
  await gemini.ask('Draft the changelog entry', says(NOTES));
  await button.ask('Restyle the checkout button', (dialect) => ({ calls: [dialect.question()] }));

  const kimi = await open('kimi', 'kimi', { cwd: billing });
  const taxes = await open('taxes', 'claude', { cwd: billing });
  const opencode = await open('opencode', 'opencode', { cwd: billing });
  const codex = await open('codex', 'codex', { cwd: billing });
  await kimi.agree();
  await kimi.ask('Find the flaky invoice test', runs('sh test.sh invoices'));
  await kimi.agree();
  await taxes.ask('Round VAT per line', says(VAT));
  await opencode.ask('Update the API docs', says('The docs now cover refunds.'));
  await codex.ask('Remove the old exporter', () => LIMIT_REACHED.codex(resetsAt));
  await shown(row('kimi')).toContainText('$ sh test.sh');
  await shown(row('opencode')).toContainText('New reply');
  await shown(row('codex')).toContainText('Usage limit');
  await row('tests').click();
  await settle();
  await page.screenshot({ path: SIDEBAR_PICTURE, animations: 'disabled' });
  await desktop.press('overview');
  await page.getByRole('option', { name: /^taxes/ }).click();
  await shown(page.getByRole('table')).toBeVisible();
  await page.screenshot({ path: OVERVIEW_PICTURE, animations: 'disabled' });
});

test('a workspace on another machine', { timeout: 600_000 }, async () => {
  const [home, farHome] = [scratchHome(), scratchHome()];
  const far = await startFarMachine({
    command: [resolve(import.meta.dirname, '../../bin/interlock')],
    env: { PATH: process.env.PATH, LANG: process.env.LANG },
    home: farHome,
    names: ['workstation'],
  });
  onTestFinished(async () => {
    await far.stop();
    rmSync(farHome, { recursive: true, force: true, maxRetries: 5 });
  });
  const cwd = makeRepository(join(farHome, 'storefront'), 'fix/retry-backoff');
  const file = join(cwd, 'src/retry.ts');
  put(file, RETRY);
  const { desktop, page, start, settle } = await openApp(home, makeRepository(join(home, 'handbook'), 'main'), far.env);
  await page.setViewportSize({ width: 1280, height: 720 });
  const notes = await start('notes', 'claude');
  await notes.ask('Draft the changelog entry', () => ({ text: [NOTES] }));

  await desktop.runCommand('Connect to a host');
  await desktop.palette.getByRole('option', { name: 'workstation' }).click();
  await shown(desktop.pane('shell').keyboard).toBeFocused();
  const there = gatewayAt(farHome);
  const startThere = async (name: string, prompt: string, ...replies: Answer[]) => {
    const model = await ScriptedModel.start();
    onTestFinished(() => void model.close());
    model.answerNext(...replies);
    await there.call('POST', '/v1/agents', {
      name,
      cwd,
      ...SET_UP.claude({ home: farHome, cwd, modelUrl: model.url }),
    });
    await there.call('POST', `/v1/agents/${name}/requests`, { kind: 'submit_prompt', payload: { prompt } });
    return desktop.pane(name);
  };
  const audit = await startThere('audit', 'Who calls retry, and is that safe?', () => ({ text: [CALLERS] }));
  await page.locator('.pane-row', { hasText: 'audit' }).click();
  await shown(audit.screen).toContainText('idempotency');
  const api = await startThere(
    'api',
    'Make the retry loop back off',
    () => ({ calls: [{ name: 'Read', input: { file_path: file } }] }),
    (dialect) => ({ calls: [dialect.edit(file, FIXED_WAIT, BACK_OFF)] }),
  );
  // The shell's prompt names the user and the computer that draw the picture.
  await there.call('DELETE', '/v1/agents/shell');
  await api.card.getByRole('heading').click({ timeout: START_MS });
  await until(async () => (await there.call('GET', '/v1/agents/api/state')).body.stability.stable, 5000).catch(
    () => {},
  );
  await settle();
  await page.screenshot({ path: HOSTS_PICTURE, animations: 'disabled' });
  await shown(page.locator('body')).not.toContainText(dirname(home));
  await api.card.getByRole('button', { name: 'Allow', exact: true }).click();
  await shown(api.card).toBeHidden();
});
