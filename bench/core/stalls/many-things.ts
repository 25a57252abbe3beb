/** The cases in which there is much of something: reminders, queued prompts, files, messages, panes or lines. */
import { randomUUID } from 'node:crypto';
import { setImmediate as nextTurn, setTimeout as pause } from 'node:timers/promises';
import { BOUNDS, Conversations } from '../../../src/main/history/conversations.ts';
import { GATEWAY } from '../../../src/main/rights/caller.ts';
import { HISTORY, Store } from '../../../src/main/store/store.ts';
import { type Agent, type Gateway, until } from '../../../test/support/gateway.ts';
import { makeRepository, write } from '../../../test/support/repository.ts';
import { sample } from '../../measure.ts';
import { type Case, codeOf, MIB } from './meter.ts';

const PATIENCE_MS = 300_000;

/** An agent with no process, whose queue only fills. */
async function pausedAgent({ launch, operate }: Gateway): Promise<Agent> {
  const agent = await launch({ profile: 'claude', command: ['true'], headless: true });
  await operate('queue.pause', { agent: agent.id, paused: true });
  return agent;
}

/** Six letters, of which the first is always the same: the worst case for a search of words that start so. */
function wordOf(number: number): string {
  return `w${String.fromCharCode(97 + (number % 26))}${number.toString(36).padStart(4, 'x')}`;
}

export const MANY_THINGS: Record<string, Case> = {
  async reminders({ gateway, sized, watch }) {
    const agents = await sample(sized(50), () => pausedAgent(gateway));
    const deliver_at_utc = new Date(Date.now() + sized(5000) + 500).toISOString();
    const reminders = Array(100).fill({ mode: 'one_off', title: 'Check', prompt: 'Check the build', deliver_at_utc });
    for (const { id } of agents) await gateway.operate('reminders.add', { agent: id, reminders });
    await pause(Date.parse(deliver_at_utc) - Date.now() - 50);
    await watch(`${agents.length * 100} reminders due together`, () =>
      until(() => agents.every(({ id }) => gateway.core.queues.of(id).depth === 100), PATIENCE_MS),
    );
  },

  async queue({ gateway, curl, sized, watch }) {
    const { id, base } = await pausedAgent(gateway);
    const [large, queue] = [codeOf(MIB - 1024), gateway.core.queues.of(id)];
    const add = (prompt: string): Promise<unknown> =>
      gateway.operate('requests.add', { agent: id, kind: 'submit_prompt', payload: { prompt } });
    await watch(`offering a queue ${sized(500)} prompts of 1 MiB, and short ones in place of the refused`, () =>
      sample(sized(500), async () => {
        await add(large).catch(() => add('Go on'));
        await nextTurn();
      }),
    );
    await watch(`listing those ${queue.depth} prompts`, () => curl('GET', `${base}/requests`));
    await watch('closing their pane', () => curl('DELETE', base));
  },

  async untracked({ gateway, curl, sized, watch }) {
    const count = sized(40_000);
    const files = Array.from({ length: count }, (_, file) => [`out/${file % 200}/${file}.js`, `// ${file}\n`]);
    write(makeRepository(gateway.cwd), Object.fromEntries(files));
    const { id } = await gateway.launch({ command: ['cat'] });
    await watch(`a review of ${count} untracked files`, () => curl('GET', `/v1/reviews/${id}`));
    await watch('their diff', () => curl('GET', `/v1/reviews/${id}/diff`));
  },

  async history({ gateway, curl, sized, watch }) {
    const store = new Store(gateway.dataDir, HISTORY);
    const conversations = new Conversations(store, BOUNDS);
    const count = sized(BOUNDS.messages);
    store.transaction(() => {
      for (let index = 0; index < count; index++) {
        const spec = { name: 'past', profile: 'claude', cwd: gateway.cwd };
        const pane = { id: 'agt_past', spec, conversation: `c${Math.floor(index / 20)}` };
        const words = Array.from({ length: 120 }, (_, word) => wordOf((index * 7919 + word * word) % 30_000));
        conversations.add(pane, 'Claude Code', 'prompt', words.join(' '), new Date().toISOString());
      }
    });
    const [latest] = conversations.latest(1);
    store.close();
    await watch(`searching ${count} messages`, () => curl('GET', '/v1/history?query=ws+wt'));
    await watch('a search that every word matches', () => curl('GET', '/v1/history?query=w'));
    for (let index = 0; index < 200; index++)
      await gateway.operate('palette.shelve', { text: `${wordOf(index)} ${wordOf(index + 1)} ws` });
    await watch('erasing one of their conversations', () => curl('DELETE', `/v1/history/${latest?.id}`));
    await watch('erasing them all', () => curl('DELETE', '/v1/history'));
  },

  async panes({ gateway, curl, sized, watch }) {
    const count = sized(256);
    await watch(`opening ${count} panes`, () => sample(count, () => gateway.launch({ command: ['cat'] })));
    await watch('listing them, and looking at their processes', () =>
      Promise.all([curl('GET', '/v1/agents'), pause(2500)]),
    );
    await watch('closing them all at once, as the window does', () =>
      Promise.all(
        gateway.core.agents.list().map(async ({ id }, index) => {
          await pause(index);
          await gateway.operate('agents.close', { agent: id });
        }),
      ),
    );
  },

  async scrollback({ gateway, sized, watch }) {
    const count = sized(10_000);
    const line = String.raw`\033[32m%g\033[0m ${'some \\033[1moutput\\033[0m '.repeat(7)}`;
    const script = `seq -f "$(printf '${line.replace('%', '%%')}')" ${count}; echo the end; exec cat`;
    const agent = await gateway.launch({ command: ['sh', '-c', script], cols: 100, rows: 30 });
    await agent.shows('the end');
    const [viewer, leaving] = [randomUUID(), new AbortController()];
    let isShown = false;
    const take = (data: unknown, taken?: () => void): void => {
      isShown ||= String(data).includes('the end');
      setImmediate(() => taken?.());
    };
    const call = { caller: GATEWAY, signal: leaving.signal };
    gateway.core.api.follow('terminal.follow', { agent: agent.id, viewer }, take, call);
    await watch(`showing a pane with ${count} lines of scrollback`, async () => {
      await gateway.operate('terminal.show', { viewer, cols: 100, rows: 30 });
      await until(() => isShown);
    });
    leaving.abort();
  },
};
