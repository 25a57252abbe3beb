/** What reaches the model of the mentions and the pictures that the prompt editor writes. */
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { providerById } from '../../src/main/providers/registry.ts';
import { mentionOf } from '../../src/shared/mentions.ts';
import { quotePath } from '../../src/shared/shell-words.ts';
import { APP_ROOT } from '../support/gateway.ts';
import { startStandIn } from '../support/stand-in.ts';
import { mainly, put } from './rig/homes.ts';
import { type Session, START_MS, testWithSession } from './rig/session.ts';

const PICTURE = readFileSync(join(APP_ROOT, 'resources/icon.png'), 'base64');
const FILES = {
  'notes.txt': 'apricot',
  'my notes.txt': 'bergamot',
  'src/[id] page.ts': 'citron',
  'logo.png': 'damson',
};
/** The agents that take a picture as a picture. Each of the others has a tool that reads one by its path. */
const ATTACHING = ['claude', 'codex', 'copilot', 'opencode'];
const READERS = {
  gemini: (file_path: string) => ({ name: 'read_file', input: { file_path } }),
  kimi: (path: string) => ({ name: 'ReadMediaFile', input: { path } }),
  pi: (path: string) => ({ name: 'read', input: { path } }),
  qwen: (file_path: string) => ({ name: 'read_file', input: { file_path } }),
};

/** How many pictures the conversation holds, as PNG or as JPEG in base64. */
const picturesSeen = ({ model }: Session) => model.lastRequest.match(/[",](?:iVBOR|\/9j\/)/g)?.length ?? 0;

async function keep({ gateway }: Session, name: string): Promise<string> {
  return (await gateway.call('POST', '/v1/attachments', { name, data: PICTURE })).body.path;
}

async function takeTurn({ agent }: Session, prompt: string) {
  await agent.request(await agent.enqueue(prompt), 'completed', START_MS);
  await agent.ready();
}

describe.each(mainly('claude', 'gemini', 'copilot'))('%s', (name) => {
  const test = testWithSession(name, (setUp, { cwd }) => {
    for (const [file, text] of Object.entries(FILES)) put(join(cwd, file), text);
    return setUp;
  });
  const mention = (path: string) => mentionOf(path, providerById(name).mentionStyle ?? 'quoted');

  test('takes a prompt once, though it holds or ends in a mention', async ({ session, model }) => {
    const prompts = {
      Alpha: `Alpha ${mention('notes.txt')}`,
      Bravo: `Bravo ${mention('my notes.txt')}`,
      Charlie: `${mention('src/[id] page.ts')} Charlie\nand ${mention('src/')}\n`,
      Delta: `Delta ${mention('logo.png')} and @not`,
    };
    for (const prompt of Object.values(prompts)) await takeTurn(session, prompt);
    for (const word of Object.keys(prompts)) expect(model.lastRequest.split(word), word).toHaveLength(2);
    // The others leave it to their model to read the file.
    const readsFiles = ['claude', 'gemini', 'qwen'].includes(name);
    expect(['apricot', 'bergamot'].filter((text) => model.lastRequest.includes(text))).toHaveLength(readsFiles ? 2 : 0);
  });

  test("reads no file outside its folder because another pane's prompt names it", async ({ session, agent, model }) => {
    const { gateway } = session;
    const [text, picture] = [join(gateway.home, 'private.txt'), join(gateway.home, 'my private.png')];
    put(text, 'elderberry');
    writeFileSync(picture, PICTURE, 'base64');
    symlinkSync(text, join(gateway.cwd, 'link'));
    const before = picturesSeen(session);
    const { token } = await startStandIn(gateway);
    const prompt = `Golf @${text} @~/private.txt @../private.txt @"${text}" @link\n${picture}`;
    const request = { kind: 'submit_prompt', payload: { prompt } };
    const { body } = await gateway.call('POST', `${agent.base}/requests`, request, token);
    if (name === 'gemini') await agent.answer(await agent.decision(), 'deny');
    await agent.request(body.request_id, 'completed', START_MS);
    expect(model.lastRequest.split('Golf')).toHaveLength(2);
    expect([model.lastRequest.includes('elderberry'), picturesSeen(session) - before]).toEqual([false, 0]);
  });

  if (ATTACHING.includes(name)) {
    test('gets pictures as pictures: with a long text, alone, and pasted in its pane', async ({
      session,
      agent,
      model,
    }) => {
      const [first, second] = [await keep(session, 'Screen shot (1).png'), await keep(session, 'after.png')];
      const before = picturesSeen(session);
      await takeTurn(session, `Echo\n2\n3\n4\n${mention('notes.txt')}\n${first}\n${second}`);
      expect([picturesSeen(session) - before, model.timesHeard('Echo')]).toEqual([2, 1]);
      await takeTurn(session, first);
      expect(picturesSeen(session) - before).toBe(3);
      await takeTurn(session, `Foxtrot\n${first.replace('.png', '-gone.png')}`);
      expect(model.timesHeard('Foxtrot')).toBe(1);

      for (const path of [first, second]) {
        await agent.type(`\x1b[200~${quotePath(path)} \x1b[201~`);
        // Copilot joins pastes that come together, and then attaches neither.
        if (name === 'copilot') await agent.shows(/^┃ \[📷/m);
      }
      await agent.until(
        async () =>
          (await agent.state()).stability.stable && /(\[(Image #?\d+|📷 \S+)\] *){2}\n/.test(await agent.screen()),
      );
      await agent.type('\r');
      await agent.until(() => picturesSeen(session) - before === 5);
    });
  } else {
    test('gets a picture as a path, which its tool can read', async ({ session, agent, model }) => {
      const path = await keep(session, 'Screen shot (1).png');
      const before = picturesSeen(session);
      model.answerNext({ calls: [READERS[name](path)] });
      const request = await agent.enqueue(`Echo\n${path}`);
      if (name === 'gemini') {
        const decision = await agent.decision();
        expect(decision.title).toBe('The following files are outside your workspace:');
        await agent.request(request, 'running');
        // Long enough for a prompt with no turn to be taken for finished.
        await agent.until(async () => (await agent.state()).stability.stable_for_seconds > 2);
        expect(await agent.answer(decision, 'allow')).toMatchObject({ status: 200 });
      }
      if (name === 'qwen') await agent.answer(await agent.decision(), 'allow');
      await agent.request(request, 'completed');
      expect(model.lastRequest.split('Echo')).toHaveLength(2);
      expect(model.lastRequest).toMatch(/Echo\\n ?@?[\w./-]+\/Screen-shot-1\.png/);
      expect(picturesSeen(session) - before, await agent.screen()).toBe(1);
      if (name !== 'gemini') return;

      const denied = await agent.enqueue(`Foxtrot\n${await keep(session, 'other.png')}`);
      await agent.answer(await agent.decision(), 'deny');
      await agent.request(denied, 'completed');
      expect(model.lastRequest.split('Foxtrot')).toHaveLength(2);
      expect((await agent.state()).diagnostics.fenced).toBe(true);
    });
  }
});
