/** What only Qwen Code does: a dialog after approval, forms by keys, and work of its own between turns. */
import { setTimeout as pause } from 'node:timers/promises';
import { describe, expect } from 'vitest';
import { AGENTS } from './rig/homes.ts';
import { testWithSession } from './rig/session.ts';
import { decide, decisionAbout, interrupt, send } from './rig/user.ts';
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
