/** The least that each real agent needs in a scratch home to start against the scripted model, with made-up keys. */
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { stringify } from 'smol-toml';
import type { PermissionMode } from '../../../src/shared/agents.ts';

const EVERY_AGENT = ['claude', 'codex', 'copilot', 'gemini', 'kimi', 'opencode', 'pi', 'qwen'] as const;
export type AgentName = (typeof EVERY_AGENT)[number];

/** Those that the tests for all agents run on. */
export const AGENTS = EVERY_AGENT.filter((name) => !process.env.AGENTS || process.env.AGENTS.split(',').includes(name));

/**
 * For a test that is too slow to run on every agent each time. With `MATRIX` it runs on all of them, and with `AGENTS` on
 * those that are named.
 */
export function mainly(...usual: AgentName[]) {
  return process.env.MATRIX || process.env.AGENTS ? AGENTS : usual;
}

export interface Place {
  home: string;
  cwd: string;
  modelUrl: string;
}

export interface SetUp {
  command: string[];
  env: Record<string, string>;
  model?: string;
  permission_mode?: PermissionMode;
}

/** Not under the temporary folder, where Codex refuses to keep its files. */
export function scratchHome() {
  const homes = process.env.INTERLOCK_AGENT_HOMES;
  if (!homes)
    throw new Error('Run these tests with `npm run test:agents`, which cuts the agents off from the network.');
  mkdirSync(homes, { recursive: true });
  return realpathSync(mkdtempSync(join(homes, 'home-')));
}

export function put(file: string, text: string) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}

export const SET_UP: Record<AgentName, (place: Place) => SetUp> = {
  claude({ home, cwd, modelUrl }) {
    const state = { hasCompletedOnboarding: true, projects: { [cwd]: { hasTrustDialogAccepted: true } } };
    put(join(home, '.claude.json'), JSON.stringify(state));
    return {
      command: ['claude', '--permission-mode', 'manual'],
      env: {
        ANTHROPIC_BASE_URL: modelUrl,
        ANTHROPIC_AUTH_TOKEN: 'made-up',
        CLAUDE_CODE_MAX_RETRIES: '0',
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
        CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: '1',
      },
    };
  },

  codex({ home, cwd, modelUrl }) {
    const api = { name: 'scripted', base_url: `${modelUrl}/v1`, env_key: 'SCRIPTED_KEY', wire_api: 'responses' };
    const config = {
      model: 'gpt-5.5',
      model_provider: 'scripted',
      model_providers: { scripted: { ...api, request_max_retries: 0, stream_max_retries: 0 } },
      approval_policy: 'on-request',
      sandbox_mode: 'read-only',
      check_for_update_on_startup: false,
      // Codex would otherwise note these in the file itself.
      tui: { screen_reader_detection_done: true, show_tooltips: false },
      analytics: { enabled: false },
      features: { plugins: false, apps: false, daemon_updates: false },
      notice: { model_migrations: { 'gpt-5.5': 'gpt-6-sol' } },
      projects: { [cwd]: { trust_level: 'trusted' } },
    };
    put(join(home, '.codex/config.toml'), `${stringify(config)}\n`);
    return { command: ['codex'], env: { SCRIPTED_KEY: 'made-up' } };
  },

  copilot({ home, cwd, modelUrl }) {
    put(join(home, '.copilot/config.json'), JSON.stringify({ trustedFolders: [cwd], appTipShown: true }));
    return {
      command: ['copilot'],
      env: {
        COPILOT_OFFLINE: 'true',
        COPILOT_PROVIDER_BASE_URL: `${modelUrl}/copilot`,
        COPILOT_PROVIDER_MAX_PROMPT_TOKENS: '200000',
        COPILOT_PROVIDER_MAX_OUTPUT_TOKENS: '8000',
        COPILOT_MODEL: 'scripted',
        // It would otherwise unpack 235 MB of itself into each home.
        COPILOT_PKG_CACHE_HOME: join(homedir(), '.cache/interlock/copilot-unpacked'),
      },
    };
  },

  gemini({ home, cwd, modelUrl }) {
    const settings = {
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      // A reply that quotes a dialog's borders would count as a loop.
      model: { disableLoopDetection: true },
      ui: { hideTips: true },
      privacy: { usageStatisticsEnabled: false },
      security: { auth: { selectedType: 'gemini-api-key' } },
    };
    put(join(home, '.gemini/settings.json'), JSON.stringify(settings));
    put(join(home, '.gemini/trustedFolders.json'), JSON.stringify({ [cwd]: 'TRUST_FOLDER' }));
    return {
      command: ['gemini', '--model', 'gemini-2.5-flash'],
      env: { GEMINI_API_KEY: 'made-up', GOOGLE_GEMINI_BASE_URL: modelUrl },
    };
  },

  /** Nothing skips Kimi's question about trusting the folder. */
  kimi: ({ modelUrl }) => ({
    command: ['kimi'],
    env: {
      KIMI_MODEL_NAME: 'scripted',
      KIMI_MODEL_PROVIDER_TYPE: 'openai',
      KIMI_MODEL_BASE_URL: `${modelUrl}/v1`,
      KIMI_MODEL_API_KEY: 'made-up',
      KIMI_CODE_NO_AUTO_UPDATE: '1',
      KIMI_DISABLE_TELEMETRY: '1',
    },
  }),

  opencode({ home, modelUrl }) {
    const options = { baseURL: `${modelUrl}/opencode`, apiKey: 'made-up' };
    const seeing = { modalities: { input: ['text', 'image'], output: ['text'] } };
    const config = {
      // opencode would otherwise note this in the file itself.
      $schema: 'https://opencode.ai/config.json',
      model: 'rig/scripted',
      provider: { rig: { npm: '@ai-sdk/openai-compatible', options, models: { scripted: seeing, other: {} } } },
      // By default it asks for none of these.
      permission: { bash: 'ask', edit: { '*': 'ask', '*/plans/*': 'allow' }, webfetch: 'ask', '*_*_*': 'ask' },
    };
    put(join(home, '.config/opencode/opencode.json'), JSON.stringify(config));
    return {
      command: ['opencode'],
      env: {
        OPENCODE_DISABLE_AUTOUPDATE: '1',
        OPENCODE_DISABLE_MODELS_FETCH: '1',
        OPENCODE_EXPERIMENTAL_BACKGROUND_SUBAGENTS: '1',
        OPENCODE_EXPERIMENTAL_PLAN_MODE: '1',
        // It loads no plugin until it has fetched its plugin library, or failed to.
        npm_config_offline: 'true',
      },
    };
  },

  /** pi asks nothing by itself, so its user has an extension that does. */
  pi({ home, modelUrl }) {
    const scripted = { id: 'scripted', input: ['text', 'image'], contextWindow: 100_000 };
    const cost = { input: 3, output: 15, cacheRead: 0, cacheWrite: 0 };
    const models = [{ ...scripted, cost }, { id: 'other' }];
    const rig = { baseUrl: `${modelUrl}/pi`, api: 'openai-completions', apiKey: 'made-up', models };
    put(join(home, '.pi/agent/models.json'), JSON.stringify({ providers: { rig } }));
    // So little is kept whole that `/compact` has something to do in a short conversation.
    const settings = { retry: { enabled: false }, compaction: { keepRecentTokens: 1 } };
    put(join(home, '.pi/agent/settings.json'), JSON.stringify(settings));
    const gate = readFileSync(join(import.meta.dirname, 'users/pi-gate.js'), 'utf8');
    put(join(home, '.pi/agent/extensions/gate.js'), gate);
    return { command: ['pi', '--model', 'rig/scripted'], env: { PI_OFFLINE: '1' } };
  },
  qwen({ home, cwd, modelUrl }) {
    const settings = {
      // Qwen would otherwise note this in the file itself.
      $version: 4,
      general: { enableAutoUpdate: false },
      ui: { hideTips: true },
      privacy: { usageStatisticsEnabled: false },
      security: { auth: { selectedType: 'openai' }, folderTrust: { enabled: true } },
      model: { generationConfig: { maxRetries: 0, modalities: { image: true } } },
      // Its own ripgrep is made runnable by an install script, which is not run here.
      tools: { approvalMode: 'default', useRipgrep: false },
      permissions: { allow: ['agent'] },
    };
    put(join(home, '.qwen/settings.json'), JSON.stringify(settings));
    put(join(home, '.qwen/trustedFolders.json'), JSON.stringify({ [cwd]: 'TRUST_FOLDER' }));
    return {
      command: ['qwen'],
      env: { OPENAI_BASE_URL: `${modelUrl}/qwen`, OPENAI_API_KEY: 'made-up', OPENAI_MODEL: 'scripted' },
    };
  },
};
