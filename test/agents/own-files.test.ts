/**
 * Kimi Code and Gemini CLI get our hooks from a preload, and must leave the user's files as they would without it. The
 * files are looked at while the panes are open, which is how a crash of Interlock would leave them.
 */
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { parse, stringify } from 'smol-toml';
import { describe, expect, onTestFinished, test } from 'vitest';
import type { Agent } from '../support/gateway.ts';
import { put } from './rig/homes.ts';
import { type Session, START_MS, startSession } from './rig/session.ts';
import { decide, press, send } from './rig/user.ts';
import { addSettings } from './rig/users/gemini.ts';

const read = (...parts: string[]) => fs.readFileSync(join(...parts), 'utf8');
const channelOf = async (agent: Agent) => (await agent.state()).observation_channels[0];

async function start(...args: Parameters<typeof startSession>) {
  const session = await startSession(...args);
  onTestFinished(session.stop);
  return session;
}

async function anotherPane({ gateway, spec }: Session, differences = {}) {
  const agent = await gateway.launch({ ...spec, ...differences });
  await agent.ready(START_MS);
  return agent;
}

/** Gives how the turn's end was learnt. */
async function takeTurn(agent: Agent, prompt: string, meanwhile = async (): Promise<unknown> => null) {
  const ends = () => agent.events().filter(({ kind }) => kind === 'turn_ended');
  const before = ends().length;
  await send(agent, prompt);
  await meanwhile();
  return agent.until(() => ends()[before]);
}

/** What a command that the model runs has of the variables that load our preload. */
async function seenByTools({ agent, model }: Session) {
  model.answerNext((dialect) => ({
    calls: [dialect.shell('env | grep -e NODE_OPTIONS -e INTERLOCK_ | tr "\\n" ";"')],
  }));
  const end = await takeTurn(agent, 'Look around.', () => decide(agent, 'NODE_OPTIONS', 'allow'));
  expect(end).toMatchObject({ result: 'success', source: 'hook' });
  expect(model.lastRequest).toContain('INTERLOCK_AGENT=');
  return [...new Set(model.lastRequest.match(/(NODE_OPTIONS|INTERLOCK_PRELOAD)=[^;]*/g))];
}

async function killAgents({ gateway }: Session, ...agents: Agent[]) {
  for (const { id } of agents) process.kill(-gateway.core.agents.get(id).view().pid, 'SIGKILL');
  for (const agent of agents) await agent.until(() => agent.events().some(({ kind }) => kind === 'agent_exited'));
}

describe('kimi', () => {
  test('keeps hand edits and plugins with two panes, and after a kill', async () => {
    const session = await start('kimi', ({ command, env }, { home }) => {
      const plugin = { id: 'mine', root: join(home, 'mine'), source: 'local-path', enabled: true, installedAt: '' };
      put(join(home, 'mine/kimi.plugin.json'), '{"name": "mine"}');
      put(join(home, 'dotfiles/kimi/plugins/installed.json'), JSON.stringify({ version: 1, plugins: [plugin] }));
      fs.symlinkSync(join(home, 'dotfiles/kimi'), join(home, '.kimi-code'));
      return { command, env: { ...env, NODE_OPTIONS: '--no-deprecation' } };
    });
    const { agent, gateway } = session;
    const other = await anotherPane(session);
    const config = join(gateway.home, 'dotfiles/kimi/config.toml');
    const saved = () => (fs.existsSync(config) ? parse(read(config)) : {});
    async function setEffort(pane: Agent, effort: string) {
      await send(pane, `/effort ${effort}`);
      await pane.until(() => saved().thinking?.enabled === (effort === 'on'));
    }
    const provider = (name: string) => ({ [name]: { type: 'openai', api_key: `made-up-${name}` } });
    const addProvider = (name: string) => fs.appendFileSync(config, `\n${stringify({ providers: provider(name) })}\n`);

    await setEffort(agent, 'off');
    addProvider('first');
    await setEffort(agent, 'on');
    addProvider('second');
    await setEffort(other, 'off');
    expect(saved().providers).toEqual({ ...provider('first'), ...provider('second') });

    const plugins = () => JSON.parse(read(gateway.home, 'dotfiles/kimi/plugins/installed.json')).plugins;
    await send(agent, '/plugins disable mine');
    await agent.until(() => !plugins()[0].enabled);
    expect(await seenByTools(session)).toEqual(['NODE_OPTIONS=--no-deprecation']);

    const before = read(config);
    await killAgents(session, agent, other);
    expect([read(config), plugins()]).toMatchObject([before, [{ id: 'mine', enabled: false }]]);
  });

  test('refreshes a login once for two panes, under one lock, and signs out for good', async () => {
    const [release, refreshes] = [Promise.withResolvers<void>(), [] as string[]];
    const token = (name: string) => ({ access_token: name, refresh_token: name, expires_in: 3600 });
    const server = createServer(async (request, response) => {
      refreshes.push(request.url);
      await release.promise;
      response.end(JSON.stringify(token('made-up-new')));
    }).listen(0, '127.0.0.1');
    onTestFinished(() => void server.close().closeAllConnections());
    await once(server, 'listening');

    let slot = '';
    const session = await start('kimi', ({ command }, { home, modelUrl }) => {
      const [oauthHost, baseUrl] = [`http://127.0.0.1:${server.address().port}`, `${modelUrl}/v1`];
      const hash = createHash('sha256').update(JSON.stringify({ oauthHost, baseUrl })).digest('hex');
      slot = `kimi-code-env-${hash.slice(0, 16)}`;
      const oauth = { storage: 'file', key: `oauth/${slot}`, oauth_host: oauthHost };
      const config = {
        default_model: 'scripted',
        providers: { 'managed:kimi-code': { type: 'kimi', base_url: baseUrl, oauth } },
        models: { scripted: { provider: 'managed:kimi-code', model: 'scripted', max_context_size: 200_000 } },
      };
      put(join(home, '.kimi-code/config.toml'), stringify(config));
      const fresh = { ...token('made-up-old'), expires_at: Date.now() / 1000 + 3600 };
      put(join(home, `.kimi-code/credentials/${slot}.json`), JSON.stringify(fresh));
      return { command, env: { KIMI_CODE_NO_AUTO_UPDATE: '1', KIMI_DISABLE_TELEMETRY: '1' } };
    });
    const { agent } = session;
    const other = await anotherPane(session);
    const home = join(session.gateway.home, '.kimi-code');
    const login = join(home, `credentials/${slot}.json`);
    expect(fs.existsSync(join(home, 'oauth'))).toBe(false);

    put(login, JSON.stringify({ ...token('made-up-old'), expires_at: 1 }));
    const turns = Promise.all([agent, other].map((pane) => takeTurn(pane, 'Hello.')));
    for (const pane of [agent, other])
      await pane.until(() => pane.events().some(({ kind }) => kind === 'turn_started'));
    await agent.until(() => refreshes.length > 0);
    const locked = fs.existsSync(join(home, `oauth/${slot}.lock`));
    release.resolve();
    expect(await turns).toMatchObject([{ result: 'success' }, { result: 'success' }]);
    expect([locked, refreshes, JSON.parse(read(login)).refresh_token]).toEqual([
      true,
      ['/api/oauth/token'],
      'made-up-new',
    ]);

    await send(agent, '/logout');
    await agent.shows('OAuth login');
    await press(agent, '\r');
    await agent.shows('Logged out');
    await Promise.all([agent.close(), other.close()]);
    expect(fs.existsSync(login)).toBe(false);
  });

  // Interlock 0.1 ran Kimi in a temporary home of links, whose path is in the sessions made there.
  test('resumes a session that was made in a home that is gone', async () => {
    const session = await start('kimi');
    const { gateway, spec, model } = session;
    const [home, links] = [join(gateway.home, '.kimi-code'), join(gateway.home, 'links')];
    for (const folder of [links, join(home, 'sessions')]) fs.mkdirSync(folder, { recursive: true });
    for (const name of new Set([...fs.readdirSync(home), 'session_index.jsonl'])) {
      fs.symlinkSync(join(home, name), join(links, name));
    }
    await session.agent.close();
    const old = await anotherPane(session, { env: { ...spec.env, KIMI_CODE_HOME: links } });
    await takeTurn(old, 'Remember the heron.');
    await old.close();
    fs.rmSync(links, { recursive: true });
    const { sessionId, sessionDir } = JSON.parse(read(home, 'session_index.jsonl').trim().split('\n').at(-1));
    expect(sessionDir).toContain(links);

    const next = await anotherPane(session, { command: ['kimi', '-S', sessionId] });
    expect(await takeTurn(next, 'Which bird was it?')).toMatchObject({ result: 'success', source: 'hook' });
    expect(model.lastRequest).toMatch(/Remember the heron.*Which bird/);
  });

  test('starts where the preload is ignored, and the pane comes to say that hooks are missing', async () => {
    const { agent } = await start('kimi', ({ command, env }) => ({
      command: ['env', '-u', 'NODE_OPTIONS', ...command],
      env,
      profile: 'kimi',
    }));
    expect(await takeTurn(agent, 'Hello.')).toMatchObject({ source: 'screen' });
    await agent.until(async () => (await channelOf(agent)).state === 'stale');
  });
});

describe('gemini', () => {
  test('removes and disables extensions and signs out for good, and keeps its commands in the home folder', async () => {
    const session = await start('gemini', (setUp, { home }) => {
      for (const name of ['idle', 'unwanted']) {
        put(join(home, `.gemini/extensions/${name}/gemini-extension.json`), JSON.stringify({ name, version: '1.0.0' }));
      }
      put(join(home, '.gemini/commands/greet.toml'), 'prompt = "Greetings from my command."');
      put(join(home, '.gemini/oauth_creds.json'), '{"refresh_token": "made-up"}');
      put(join(home, '.gemini/trustedFolders.json'), JSON.stringify({ [home]: 'TRUST_FOLDER' }));
      addSettings({ home }, { experimental: { extensionReloading: true } });
      fs.renameSync(join(home, '.gemini'), join(home, 'dotfiles'));
      fs.symlinkSync(join(home, 'dotfiles'), join(home, '.gemini'));
      return setUp;
    });
    const { agent, gateway, model } = session;
    const home = join(gateway.home, '.gemini');
    const atHome = await anotherPane(session, { cwd: gateway.home });
    await send(atHome, '/greet');
    await atHome.until(() => model.timesHeard('Greetings from my command.') > 0);

    await send(agent, '/extensions uninstall unwanted');
    await agent.until(() => !fs.existsSync(join(home, 'extensions/unwanted')));
    await send(atHome, '/extensions disable idle --scope=user');
    await atHome.shows('disabled for the scope');
    await send(agent, '/auth signout');
    await agent.until(() => !read(home, 'settings.json').includes('selectedType'));

    const files = () => ({
      login: fs.existsSync(join(home, 'oauth_creds.json')),
      extensions: fs.readdirSync(join(home, 'extensions')),
      rules: JSON.parse(read(home, 'extensions/extension-enablement.json')),
      settings: fs.realpathSync(join(home, 'settings.json')),
    });
    const expected = {
      login: false,
      extensions: ['extension-enablement.json', 'idle'],
      rules: { idle: { overrides: [`!${gateway.home}/*`] } },
      settings: join(gateway.home, 'dotfiles/settings.json'),
    };
    expect(files()).toEqual(expected);
    await killAgents(session, agent, atHome);
    expect(files()).toEqual(expected);
  });

  test('has hooks behind npx, with its tools sandboxed and a list of allowed extensions', async () => {
    const session = await start('gemini', ({ command, env }, place) => {
      addSettings(place, { security: { toolSandboxing: true, allowedExtensions: ['^/.*/interlock-hooks$'] } });
      return { command: ['npx', '--offline', '-c', command.join(' ')], env, profile: 'gemini' };
    });
    expect(await channelOf(session.agent)).toMatchObject({ state: 'active' });
    expect(await seenByTools(session)).toEqual([]);
    expect(fs.existsSync(join(session.gateway.home, '.gemini/extensions'))).toBe(false);
  });

  test("has hooks in an untrusted folder, whatever that folder's files say", async () => {
    const { agent } = await start('gemini', (setUp, { home, cwd }) => {
      put(join(home, '.gemini/trustedFolders.json'), JSON.stringify({ [cwd]: 'DO_NOT_TRUST' }));
      put(join(cwd, '.gemini/settings.json'), '{"hooksConfig": {"enabled": false}}');
      put(join(cwd, '.env'), 'GEMINI_SANDBOX=docker');
      return setUp;
    });
    const states = agent.events().flatMap((event) => (event.kind === 'hook_channel_changed' ? [event.state] : []));
    expect(states).toEqual(['active']);
  });
});
