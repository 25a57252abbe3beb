import { createHash } from 'node:crypto';
import { existsSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { type AgentName, mainly, put, type SetUp } from './rig/homes.ts';
import { START_MS, startSession } from './rig/session.ts';
import { send } from './rig/user.ts';
import { hooksFile } from './rig/users/copilot.ts';

/** A user with a settings folder in an unusual place and two hooks: one in it, and one from a flag or a plugin. */
type User = (home: string, folder: string) => SetUp & { files: Record<string, string> };

const stopHook = (command: string) => JSON.stringify({ hooks: { Stop: [{ hooks: [{ type: 'command', command }] }] } });

function codexTrust(source: string, command: string) {
  const hook = { event_name: 'stop', hooks: [{ async: false, command, timeout: 600, type: 'command' }] };
  const hash = createHash('sha256').update(JSON.stringify(hook)).digest('hex');
  return `"${source}:stop:0:0" = { trusted_hash = "sha256:${hash}" }`;
}

const USERS: Record<AgentName, User> = {
  claude(home, folder) {
    put(join(folder, '.claude.json'), readFileSync(join(home, '.claude.json'), 'utf8'));
    return {
      command: ['--settings', stopHook(`touch ${home}/second`)],
      env: { CLAUDE_CONFIG_DIR: folder },
      files: { 'settings.json': stopHook(`touch ${home}/first`) },
    };
  },
  codex(home, folder) {
    renameSync(join(home, '.codex'), folder);
    const [first, second] = [`touch ${home}/first`, `touch ${home}/second`];
    const config = readFileSync(join(folder, 'config.toml'), 'utf8');
    return {
      command: [
        `hooks.Stop=[{hooks=[{type="command",command="${second}"}]}]`,
        `hooks.state={${codexTrust('/<session-flags>/config.toml', second)}}`,
      ].flatMap((override) => ['-c', override]),
      env: { CODEX_HOME: folder },
      files: {
        'hooks.json': stopHook(first),
        'config.toml': `${config}[hooks.state]\n${codexTrust(join(folder, 'hooks.json'), first)}\n`,
      },
    };
  },
  copilot(home, folder) {
    renameSync(join(home, '.copilot'), folder);
    return {
      command: ['--plugin-dir', join(folder, 'mine')],
      env: { COPILOT_HOME: folder },
      files: {
        'hooks/first.json': hooksFile('agentStop', `touch ${home}/first`),
        'mine/plugin.json': JSON.stringify({ name: 'mine', version: '1.0.0' }),
        'mine/hooks.json': hooksFile('agentStop', `touch ${home}/second`),
      },
    };
  },
  gemini(home, folder) {
    const hook = (file: string) => stopHook(`touch ${home}/${file}`).replace('Stop', 'AfterAgent');
    const [settings, trust] = ['settings', 'trustedFolders'].map((name) =>
      readFileSync(join(home, `.gemini/${name}.json`), 'utf8'),
    );
    return {
      command: ['--extensions', 'mine'],
      env: { GEMINI_CLI_HOME: folder },
      files: {
        '.gemini/settings.json': `// Mine.\r\n${settings.slice(0, -1)},\r\n${hook('first').slice(1)}\r\n`,
        '.gemini/trustedFolders.json': trust,
        '.gemini/extensions/mine/gemini-extension.json': JSON.stringify({ name: 'mine', version: '1.0.0' }),
        '.gemini/extensions/mine/hooks/hooks.json': hook('second'),
      },
    };
  },
  kimi(home, folder) {
    const plugin = { id: 'mine', root: join(folder, 'mine'), source: 'local-path', enabled: true, installedAt: '' };
    const hooks = [{ event: 'Stop', command: `touch ${home}/second` }];
    return {
      command: [],
      env: { KIMI_CODE_HOME: folder },
      files: {
        'config.toml': `[[hooks]]\nevent = "Stop"\ncommand = "touch ${home}/first"\n`,
        'plugins/installed.json': JSON.stringify({ version: 1, plugins: [plugin] }),
        'mine/kimi.plugin.json': JSON.stringify({ name: 'mine', hooks }),
      },
    };
  },
  opencode(home, folder) {
    const plugin = (file: string) =>
      `export const mine = async () => ({ 'chat.message': () => Bun.write('${home}/${file}', '') });`;
    return {
      command: [],
      env: { OPENCODE_CONFIG_DIR: folder, OPENCODE_CONFIG_CONTENT: `{"plugin": ["file://${folder}/second.js"]}` },
      files: { 'plugins/first.js': plugin('first'), 'second.js': plugin('second') },
    };
  },
  pi(home, folder) {
    renameSync(join(home, '.pi/agent'), folder);
    const extension = (file: string) =>
      `export default (pi) => pi.on('agent_end', () => pi.exec('touch', ['${home}/${file}']));`;
    return {
      command: ['-e', join(folder, 'second.js')],
      env: { PI_CODING_AGENT_DIR: folder },
      files: { 'extensions/first.js': extension('first'), 'second.js': extension('second') },
    };
  },
  /** The second hook is in a file of system defaults, whose variable is the one that Interlock sets. */
  qwen(home, folder) {
    renameSync(join(home, '.qwen'), folder);
    const settings = readFileSync(join(folder, 'settings.json'), 'utf8');
    return {
      command: [],
      env: { QWEN_HOME: folder, QWEN_CODE_SYSTEM_DEFAULTS_PATH: join(folder, 'defaults.json') },
      files: {
        'settings.json': `${settings.slice(0, -1)},${stopHook(`touch ${home}/first`).slice(1)}`,
        'defaults.json': `// Ours.\n${stopHook(`touch ${home}/second`)}`,
      },
    };
  },
};

test.for(mainly('claude', 'codex', 'gemini', 'kimi', 'qwen', 'pi'))(
  "%s runs the user's own hooks beside ours, and their files stay as they were",
  async (name) => {
    let files: [string, string][] = [];
    const { agent, gateway, stop } = await startSession(name, (setUp, { home }) => {
      const user = USERS[name](home, join(home, 'own'));
      files = Object.entries(user.files).map(([file, text]) => [join(home, 'own', file), text]);
      for (const [file, text] of files) put(file, text);
      return { command: [...setUp.command, ...user.command], env: { ...setUp.env, ...user.env } };
    });
    onTestFinished(stop);

    await send(agent, 'Hello.');
    await agent.until(() => ['first', 'second'].every((hook) => existsSync(join(gateway.home, hook))));
    await agent.ready();
    expect((await agent.state()).last_turn).toMatchObject({ result: 'success', source: 'hook' });
    expect((await agent.close()).status).toBeLessThan(300);
    expect(files.map(([file]) => [file, readFileSync(file, 'utf8')])).toEqual(files);
  },
);

test('claude reports its hooks past an HTTP proxy', async () => {
  // The proxy is the scripted model, which knows nothing of hooks.
  const { agent, stop } = await startSession('claude', ({ command, env }, { modelUrl }) => ({
    command,
    env: { ...env, HTTP_PROXY: modelUrl, HTTPS_PROXY: modelUrl },
  }));
  onTestFinished(stop);
  await send(agent, 'Hello.');
  await agent.ready();
  expect((await agent.state()).last_turn).toMatchObject({ result: 'success', source: 'hook' });
});

test.for(mainly('claude', 'codex', 'kimi', 'pi'))(
  '%s takes up a conversation in a new pane, with hooks and no new question of trust',
  async (name) => {
    const resume = { codex: ['resume', '--last'], gemini: ['--resume', 'latest'] }[name] ?? ['--continue'];
    const { agent, model, gateway, spec, stop } = await startSession(name);
    onTestFinished(stop);
    await send(agent, 'Remember the heron.');
    await agent.until(() => model.timesHeard('Remember the heron.') > 0, START_MS);
    await agent.ready();
    await agent.close();

    const next = await gateway.launch({ ...spec, command: [...spec.command, ...resume] });
    await next.shows('Remember the heron.');
    await send(next, 'Which bird was it?');
    await next.until(() => model.timesHeard('Which bird was it?') > 0, START_MS);
    await next.ready();
    expect(model.lastRequest).toMatch(/Remember the heron.*Which bird/);
    expect((await next.state()).last_turn).toMatchObject({ result: 'success', source: 'hook' });
  },
);
