/** A new version is put in the place of the install, under an agent that waits for a permission. */
import { execFileSync } from 'node:child_process';
import { appendFileSync, globSync, readFileSync, realpathSync, renameSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { startSession } from '../agents/rig/session.ts';
import { decide, decisionAbout } from '../agents/rig/user.ts';
import { INSTALLED } from '../support/installed.ts';
import { startKept } from '../support/kept.ts';
import { scratchHome } from '../support/server.ts';

const NEWER = '99.0.0';

/** A copy of the install under test, with the folder in it that holds `bin`, `out` and `resources`. */
function copyOfInstall() {
  const app = join(realpathSync(INSTALLED), '../..');
  const [original, top] = [app.replace(/\/resources\/app$/, ''), join(scratchHome(), 'interlock')];
  execFileSync('cp', ['-a', original, top]);
  return { top, app: join(top, relative(original, app)) };
}

function makeNewer(app: string) {
  for (const file of globSync(join(app, 'out/main/*.js'))) {
    const source = readFileSync(file, 'utf8');
    writeFileSync(file, source.replace(`version: "${manifest.version}"`, `version: "${NEWER}"`));
  }
  appendFileSync(join(app, 'resources/shell/post-hook'), '# Changed.\n');
}

test('Claude Code keeps its hooks while the install is gone, and `restart` gives it to the new version', async () => {
  const { top, app } = copyOfInstall();
  const start = (home: string) => startKept(home, [join(app, 'bin/interlock')]);
  const { agent, gateway, model, made, stop } = await startSession('claude', undefined, start);
  onTestFinished(stop);
  const [{ pid }] = await gateway.views();

  renameSync(top, `${top}.old`);
  const [first, second] = [await agent.enqueue('One. [shell one]'), await agent.enqueue('Two. [shell two]')];
  const card = await decisionAbout(agent, 'touch one');
  execFileSync('cp', ['-a', `${top}.old`, top]);
  execFileSync('rm', ['-r', `${top}.old`]);
  makeNewer(app);

  expect(await gateway.cli('restart')).toMatchObject({
    status: 0,
    stdout: `Restarted on ${NEWER}. Panes that kept running: 1.\n`,
  });
  expect(await agent.answer(card, 'allow')).toMatchObject({ status: 200 });
  await agent.request(first, 'completed');
  await decide(agent, 'touch two', 'allow');
  await agent.request(second, 'completed');
  expect([made('one'), made('two'), model.timesHeard('One.'), model.timesHeard('Two.')]).toEqual([true, true, 1, 1]);
  expect(await gateway.views()).toMatchObject([{ pid, state: { last_turn: { source: 'hook' } } }]);

  for (const file of globSync(join(app, 'out/main/host-*.js')))
    writeFileSync(file, 'throw new Error("Half of it is missing.")');
  const failed = await gateway.cli('restart');
  expect(failed).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/the old one carries on.*Half of it is missing/s),
  });
  await agent.request(await agent.enqueue('Three.'), 'completed');
});
