/** What only Qwen Code does: a dialog after approval, forms by keys, and work of its own between turns. */
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { describe, expect, onTestFinished } from 'vitest';
import { AGENTS } from './rig/homes.ts';
import { START_MS, testWithSession } from './rig/session.ts';
import { decide, decisionAbout, enterPlanMode, interrupt, send } from './rig/user.ts';
import { hook } from './rig/users/gemini.ts';
import { addSettings } from './rig/users/qwen.ts';

const ASK = { hookEventName: 'PreToolUse', permissionDecision: 'ask', permissionDecisionReason: 'Are you sure?' };
const ASKS_LATE = `if grep -q doubted; then sleep 3; echo '${JSON.stringify({ hookSpecificOutput: ASK })}'; fi`;

describe.runIf(AGENTS.includes('qwen'))('qwen', () => {
  const test = testWithSession('qwen', (setUp, place) => {
    addSettings(place, { hooks: { PreToolUse: hook(ASKS_LATE) }, permissions: { allow: ['run_shell_command'] } });
    return setUp;
  });

  test("has no key answer the dialog that the user's slow pre-tool hook asks for", async ({ agent, model, made }) => {
    await send(agent, '[shell doubted]');
    await agent.shows('Shell touch doubted');
    // The paste comes while the hook runs, and the submit key is due once the dialog has opened.
    await agent.prompt('1', 'always', { submit_delay_ms: 2000 });
    await decisionAbout(agent, 'Are you sure?');
    // Neither does the dialog take them when they do reach it. Nothing marks a key that was ignored.
    await agent.type('\x1b[200~1\u0080\x1b[201~\x11');
    await pause(500);
    expect(made('doubted')).toBe(false);
    await decide(agent, 'Are you sure?', 'allow');
    await agent.until(async () => {
      const { turn, parked_submission, submit_ready } = await agent.state();
      if (parked_submission && turn.phase === 'ready') await agent.discard();
      return submit_ready;
    });
    expect([made('doubted'), model.heard.filter((text) => text === '1').length < 2]).toEqual([true, true]);
  });

  test('is interrupted during a long command', async ({ agent, model, made }) => {
    model.answerNext((dialect) => ({ calls: [dialect.shell('touch begun; tail -f begun')] }));
    await send(agent, 'Follow it.');
    await agent.until(() => made('begun'));
    await interrupt(agent);
    await agent.ready();
  });

  test('takes the answers to a form from its card', async ({ agent, model }) => {
    const options = ['Amber', 'Slate', 'Moss'].map((label) => ({ label, description: 'A colour' }));
    const questions = ['Door', 'Walls', 'Roof'].map((header) => ({
      question: `Which colour for the ${header}?`,
      header,
      options,
      multiSelect: header === 'Walls',
    }));
    model.answerNext({ calls: [{ name: 'ask_user_question', input: { questions } }] });
    await send(agent, 'Ask me.');
    const decision = await decisionAbout(agent, 'Door');
    const answers = ['1 coat of teal', ['Amber', 'Moss'], 'Slate'];
    expect(await agent.answer(decision, { answers })).toMatchObject({ status: 200 });
    await agent.ready();
    expect(model.lastRequest).toMatch(/Door\*\*: 1 coat of teal.*Walls\*\*: Amber, Moss.*Roof\*\*: Slate/);
  });

  test('counts no turn for the notes that it takes by itself after one', async ({ agent, model }) => {
    const read = { name: 'glob', input: { pattern: '*.md' } };
    let readIt = false;
    model.answerAside = (request) => {
      if (!request.includes('managed memory extraction')) return undefined;
      readIt ||= JSON.parse(request).messages.at(-1).role === 'tool';
      return readIt ? undefined : { calls: [read] };
    };
    const before = agent.events().length;
    await send(agent, 'Remember that I like herons.');
    await agent.until(() => readIt);
    await agent.ready();
    const ends = agent
      .events()
      .slice(before)
      .filter(({ kind }) => kind === 'turn_ended');
    expect(ends).toMatchObject([{ result: 'success', source: 'hook' }]);
  });
});

describe.runIf(AGENTS.includes('qwen') && process.env.MATRIX)('qwen, as it is set up at first,', () => {
  const test = testWithSession('qwen');

  test('has our prompt cleared, which it puts back after our interrupt', async ({ agent, model }) => {
    await send(agent, '[quiet] A first line,\nand a second.');
    await agent.shows('Here is the first part.');
    await interrupt(agent);
    model.release();
    await send(agent, 'The next prompt.');
    await agent.until(() => model.heard.at(-1) === 'The next prompt.');
  });

  test('saves the rule that "always" names, and no wider one', async ({ session, agent, made }) => {
    await send(agent, '[shell first]');
    const { options } = await decide(agent, 'touch first', 'allow_always');
    expect(options.find(({ id }) => id === 'allow_always').grants).toContain("'touch *'");
    await send(agent, '[shell second]');
    await agent.until(() => made('second'));
    const saved = JSON.parse(readFileSync(join(session.gateway.cwd, '.qwen/settings.json'), 'utf8'));
    expect(saved.permissions.allow).toEqual(['Bash(touch *)']);
  });

  test('lets edits go unasked after "all edits", but no command', async ({ session, agent, model, made }) => {
    await send(agent, `[write ${join(session.gateway.cwd, 'asked.txt')}]`);
    await decide(agent, 'before', 'allow_edits');
    await send(agent, `[write ${join(session.gateway.cwd, 'unasked.txt')}]`);
    await agent.until(() => made('unasked.txt'));
    await agent.ready();
    model.answerNext((dialect) => ({ calls: [dialect.shell('mkdir refused')] }));
    await send(agent, 'Make a folder.');
    await decide(agent, 'mkdir refused', 'deny');
  });

  for (const [option, mode] of Object.entries({ allow: 'Ask permissions', allow_edits: 'auto-accept edits' })) {
    test(`leaves a plan for "${mode}"`, async ({ agent }) => {
      await enterPlanMode(agent);
      await send(agent, '[plan]');
      await decide(agent, 'Paint the button', option);
      await agent.ready();
      expect((await agent.screen()).trimEnd().split('\n').slice(-2).join()).toContain(mode);
    });
  }

  for (const [option, level] of Object.entries({ allow: 'TRUST_FOLDER', deny: 'DO_NOT_TRUST' })) {
    test(`saves ${level} for just the folder on its card`, async ({ session: { gateway, spec } }) => {
      const cwd = join(gateway.home, option);
      mkdirSync(cwd);
      const agent = await gateway.launch({ ...spec, cwd });
      onTestFinished(async () => void (await agent.close()));
      await agent.shows('Trust folder', START_MS);
      expect(await agent.answer(await agent.decision(), option)).toMatchObject({ status: 200 });
      await agent.ready(START_MS);
      const saved = JSON.parse(readFileSync(join(gateway.home, '.qwen/trustedFolders.json'), 'utf8'));
      expect([saved[cwd], saved[gateway.home]]).toEqual([level, undefined]);
    });
  }

  test("keeps the user's --allowed-tools beside ours when headless", async ({
    session: { gateway, spec },
    model,
    made,
  }) => {
    // Qwen also holds a command that changes files to its rules for edits, which it denies unless they are named.
    const command = [...spec.command, '--allowed-tools', 'run_shell_command', 'edit', 'write_file'];
    const agent = await gateway.launch({ ...spec, command, headless: true });
    onTestFinished(async () => void (await agent.close()));
    model.answerNext((dialect) => ({ calls: [dialect.shell('mkdir headless')] }));
    await agent.enqueue('Make a folder.');
    await agent.shows('That is done.', START_MS);
    expect(made('headless')).toBe(true);
  });
});
