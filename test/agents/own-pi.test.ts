/** pi with extensions that open dialogs of every kind, and at any time. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { findProgram } from '../../src/main/agents/environment.ts';
import { put } from './rig/homes.ts';
import { type Session, START_MS, testWithSession } from './rig/session.ts';
import { DOWN, decide, decisionAbout, interrupt, press, promptOnceSettled, send } from './rig/user.ts';

/** Each dialog's result is added to a file. The alarm rings as soon as a paste arrives, with no call or turn behind it. */
const DIALOGS = `import { appendFileSync, writeFileSync } from 'node:fs';
export default (pi) => {
  const note = (result) => appendFileSync('results', \`\${result};\`);
  function setAlarm({ ui }) {
    const stop = ui.onTerminalInput((keys) => {
      if (!keys.includes('[200~')) return;
      stop();
      setTimeout(() => ui.confirm('Deploy now?', 'It is five.').then(note), 100);
    });
    writeFileSync('results', 'set;');
  }
  pi.registerCommand('alarm', { handler: async (_, ctx) => setAlarm(ctx) });
  pi.registerShortcut('alt+q', { handler: setAlarm });
  pi.registerCommand('field', { handler: (_, { ui }) => ui.input('Your name?').then(note) });
  pi.registerCommand('essay', { handler: (_, { ui }) => ui.editor('Your reasons?').then(note) });
};`;

const results = ({ gateway, made }: Session) =>
  made('results') ? readFileSync(join(gateway.cwd, 'results'), 'utf8') : '';

/** Types it, since a command that is sent and starts no turn is waited on for 10 s. */
async function runCommand(agent: Session['agent'], name: string) {
  await agent.type(`\x1b[200~/${name}\x1b[201~`);
  await agent.shows(`/${name}`);
  await agent.type('\r');
  await agent.until(async () => !(await agent.screen()).includes(`\n/${name}`));
}

describe('pi', () => {
  const test = testWithSession('pi', (setUp, { home }) => {
    put(join(home, '.pi/agent/extensions/dialogs.js'), DIALOGS);
    return setUp;
  });

  test.for([
    ['command', (agent) => runCommand(agent, 'alarm')],
    ['shortcut', (agent) => agent.type('\x1bq')],
  ])(
    'holds back a dialog that a %s’s timer opens between the paste and the key',
    async ([by, setAlarm], { session, agent, model }) => {
      await setAlarm(agent);
      await agent.until(() => results(session) === 'set;');
      await agent.ready();
      const text = `In time for the ${by}.`;
      expect(await promptOnceSettled(agent, text, { submit_delay_ms: 600 })).toMatchObject({ status: 200 });
      const card = await decisionAbout(agent, 'It is five.');
      expect([card.kind, card.options.map(({ label }) => label), results(session)]).toEqual([
        'question',
        ['Yes', 'No'],
        'set;',
      ]);
      await agent.answer(card, '2');
      await agent.ready();
      expect([results(session), model.timesHeard(text)]).toEqual(['set;false;', 1]);
      expect((await agent.state()).diagnostics.fenced).toBe(true);
    },
  );

  test.for([
    ['field', 'Your name?'],
    ['essay', 'Your reasons?'],
  ])('leaves the %s to the user, and takes no prompt meanwhile', async ([command, title], { session, agent }) => {
    await runCommand(agent, command);
    expect(await decisionAbout(agent, title)).toMatchObject({ kind: 'other', options: [] });
    expect((await agent.state()).diagnostics.activity).toBe('blocked');
    expect((await agent.prompt('Mine.', 'always')).status).toBe(409);
    await agent.type(command);
    await press(agent, '\r');
    await agent.ready();
    expect(results(session)).toContain(`${command};`);
  });

  test('gives a follow-up a turn of its own, and hands it back on an interrupt', async ({ agent, model }) => {
    const ended = () => agent.events().filter(({ kind }) => kind === 'turn_ended').length;
    const before = ended();
    await send(agent, '[held say first]');
    await agent.until(() => model.holds('first'));
    await agent.prompt('[held say second]', 'if_no_pending');
    model.release();
    await agent.until(() => model.holds('second') && ended() === before + 1);
    await agent.until(async () => (await agent.prompt('Never sent.', 'if_no_pending')).status === 200);
    await interrupt(agent);
    model.release();
    await agent.until(async () => (await agent.state()).parked_submission?.reason === 'handed_back');
    await agent.discard();
    await agent.ready();
    expect([ended() - before, model.timesHeard('Never sent.')]).toEqual([2, 0]);
  });

  test('does not take a reply that quotes an error for a failure', async ({ agent, model }) => {
    model.answerNext({ text: ['`Error: 401`'] });
    await agent.request(await agent.enqueue('What did it print?'), 'completed');
  });

  test('is fenced after a reload, which loads each extension again', async ({ agent, made }) => {
    await runCommand(agent, 'reload');
    await agent.shows('Reloaded');
    await send(agent, '[shell reloaded]');
    expect(await decide(agent, 'touch reloaded', 'allow')).toMatchObject({ title: 'Allow bash?', format: 'command' });
    await agent.ready();
    expect([made('reloaded'), (await agent.state()).diagnostics.fenced]).toEqual([true, true]);
  });

  test('is answered by keys when it runs without our extension', async ({ session: { gateway, spec }, made }) => {
    const agent = await gateway.launch({ ...spec, command: ['bash', '--norc'] });
    await agent.type(`${findProgram('pi', process.env, '/')} --model rig/scripted\r`);
    await agent.shows('gate.js', START_MS);
    for (const option of ['deny', 'allow']) {
      await send(agent, `[shell by-keys-${option}]`);
      await decisionAbout(agent, `by-keys-${option}`);
      if (option === 'allow') await press(agent, DOWN);
      await decide(agent, `by-keys-${option}`, option);
      await agent.ready();
    }
    expect([made('by-keys-deny'), made('by-keys-allow')]).toEqual([false, true]);
  });
});
