/** The whole way from New task to a merged branch, in the window, on two real agents. */
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect as expectOnPage } from '@playwright/test';
import { expect, onTestFinished, test } from 'vitest';
import { Desktop } from '../../e2e/desktop.ts';
import { until } from '../support/gateway.ts';
import { git, makeRepository, withAuthor, write } from '../support/repository.ts';
import type { Dialect } from './rig/dialects.ts';
import { SET_UP, scratchHome } from './rig/homes.ts';
import { ScriptedModel } from './rig/model.ts';
import { START_MS } from './rig/session.ts';
import { reportTask } from './rig/tools.ts';

const shown = expectOnPage.configure({ timeout: START_MS });
const DONE = { text: ['That is done.'] };

test('Codex and Claude Code each take a task through set-up, a report and a comment, to the merge', async () => {
  const home = scratchHome();
  const cwd = withAuthor(makeRepository(join(home, 'storefront')));
  write(cwd, {
    '.gitignore': '.env\ninstalled\n',
    '.worktreeinclude': '.env\n',
    '.env': 'KEY=made-up\n',
    '.interlock/worktree.yaml': 'setup: cp .env installed\ncheck: test -f installed && ! grep -r draft src\n',
  });
  git(cwd, 'add', '.');
  git(cwd, 'commit', '-m', 'Set worktrees up');
  const model = await ScriptedModel.start();
  const [codex, claude] = [SET_UP.codex, SET_UP.claude].map((setUp) => setUp({ home, cwd, modelUrl: model.url }));
  // Each edits its own folder unasked, as it does by default in a folder that is trusted or once the user has said so.
  codex.command.push('--sandbox', 'workspace-write');
  claude.command = ['claude', '--permission-mode', 'acceptEdits'];
  write(home, { 'data/settings.jsonc': JSON.stringify({ agents: { codex, claude } }) });
  const desktop = await Desktop.launch(home);
  onTestFinished(async () => {
    await desktop.app.close();
    model.close();
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  });
  const { page, palette } = desktop;
  await page.setViewportSize({ width: 1280, height: 720 });
  const task = palette.getByRole('region', { name: 'Task' });
  const review = page.getByRole('dialog', { name: 'Review' });

  for (const [name, label] of [
    ['codex', 'Codex'],
    ['claude', 'Claude Code'],
  ] as const) {
    const path = join(home, `data/worktrees/storefront/add-${name}-limit`);
    const file = join(path, `src/${name}.ts`);
    let wasSetUp = false;
    const writes = (dialect: Dialect) => {
      wasSetUp = existsSync(join(path, 'installed'));
      model.answerOnceOffered('report_task', reportTask(name, 'I added the limit.'), DONE);
      return { calls: [dialect.write(file, 'export const LIMIT = draft;\n')] };
    };
    model.answerNext(writes);
    await desktop.runCommand('New task');
    await page.keyboard.type(`Add the ${name} limit`);
    await palette.getByRole('radio', { name: label }).check();
    await palette.getByRole('radio', { name: 'A new worktree' }).check();
    await palette.getByRole('button', { name: 'Start task' }).click();
    await page
      .getByRole('list', { name: 'Tasks' })
      .getByRole('button', { name: `Add the ${name} limit` })
      .click();
    // The approval lasts, so the second set-up runs by itself.
    if (name === 'codex') {
      await shown(task).toContainText('cp .env installed');
      await task.getByRole('button', { name: 'Approve and run' }).click();
    }
    await shown(task).toContainText('I added the limit.');
    expect(wasSetUp).toBe(true);
    await until(() => desktop.isSettled(name), START_MS);

    model.answerNext(
      (dialect) => ({ calls: [dialect.edit(file, 'export const LIMIT = draft;', 'export const LIMIT = 8;')] }),
      DONE,
    );
    await task.getByRole('button', { name: 'Review' }).click();
    await review.getByRole('button', { name: 'Comment on line 1' }).click();
    await page.keyboard.type('Make it eight');
    await page.keyboard.press('Enter');
    await review.getByRole('button', { name: /^Send the comment/ }).click();
    await shown(review.getByRole('article')).toContainText('LIMIT = 8');
    expect(model.heard.at(-1)).toContain(`In src/${name}.ts:1\n> export const LIMIT = draft;\nMake it eight`);
    await review.getByRole('radio', { name: 'Last turn' }).check();
    await shown(review.getByRole('row')).toHaveText([/draft/, /8/]);

    await review.getByRole('button', { name: 'Finish…' }).click();
    await review.getByRole('button', { name: 'Merge', exact: true }).click();
    await shown(review).toContainText('Merged into main');
    await review.getByRole('button', { name: 'Clean up' }).click();
    await shown(review).toBeHidden();
    expect(readFileSync(join(cwd, `src/${name}.ts`), 'utf8')).toBe('export const LIMIT = 8;\n');
    expect([existsSync(path), git(cwd, 'branch'), git(cwd, 'status', '--porcelain')]).toEqual([false, '* main', '']);
  }
  expect((await desktop.call('GET', '/tasks')).body.tasks.map(({ state }) => state)).toEqual([
    'completed',
    'completed',
  ]);
}, 300_000);
