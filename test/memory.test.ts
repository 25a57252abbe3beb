/**
 * What a core leaves to the next, which may be a newer version. A name here may be added, but never removed or given
 * another meaning. After adding one, update the list with `npm run test:unit -- test/memory -u`.
 */
import { expect, onTestFinished, test } from 'vitest';
import { PROVIDERS, providerById } from '../src/main/providers/registry.ts';
import { Memory } from '../src/main/store/memory.ts';
import { Screen } from '../src/main/terminal/screen.ts';
import { readScreen, SCREEN_NAMES, savedScreen, withFrame } from './saved-screens.ts';
import { startGateway } from './support/gateway.ts';
import { witnessed } from './support/kept.ts';
import { program } from './support/program.ts';

function namesIn(value: unknown, path: string): string[] {
  if (typeof value !== 'object' || value === null || path.endsWith('.env')) return [path];
  const isList = value instanceof Map || value instanceof Set || Array.isArray(value);
  const inner = isList
    ? [...value.values()].flatMap((item) => namesIn(item, `${path}[]`))
    : Object.entries(value).flatMap(([name, item]) => namesIn(item, `${path}.${name}`));
  return inner.length > 0 ? inner : [path];
}

test('the names in a memory are those that released versions know', async () => {
  const gateway = await startGateway();
  onTestFinished(gateway.stop);
  const agent = await gateway.launch(witnessed(gateway.home).spec);
  await agent.request(await agent.enqueue('hello'), 'completed');
  await agent.enqueue('run: make');
  await agent.until(async () => (await agent.decision()).format === 'command');
  const headless = await gateway.launch({
    profile: 'claude',
    headless: true,
    command: program(gateway.home, 'echo; sleep 100'),
  });
  await headless.request(await headless.enqueue('hello'), 'running');

  const panes = gateway.core.agents.list().flatMap(({ options }) => namesIn(options.deposit.memory.contents(), 'pane'));
  const readers = PROVIDERS.flatMap((provider) => {
    const memory = new Memory(provider.id === 'kimi' ? { 'session id': { id: 'one' } } : undefined);
    provider.hookReader({ command: [], cwd: '/', env: { HOME: gateway.home }, ended: AbortSignal.abort(), memory });
    return namesIn(memory.contents(), provider.id);
  });
  await expect(`${[...new Set([...panes, ...readers])].sort().join('\n')}\n`).toMatchFileSnapshot(
    'fixtures/memory.txt',
  );
});

test('every captured screen of a real agent reads the same once a journal has restored it', () => {
  const misread = SCREEN_NAMES.filter((name) => {
    const [saved, screen] = [savedScreen(name), Screen.restore(savedScreen(name))];
    const again = withFrame(screen.snapshot(), (frame) => providerById(saved.provider).read(frame));
    screen.dispose();
    return JSON.stringify(again) !== JSON.stringify(readScreen(name));
  });
  expect(misread).toEqual([]);
});
