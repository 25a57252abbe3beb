/** What the scenes need to know of each agent. None of it comes from the screen rules. */
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse, stringify } from 'smol-toml';
import { copilot } from '../../src/main/providers/copilot/index.ts';
import { opencode } from '../../src/main/providers/opencode/index.ts';
import type { DecisionKind } from '../../src/shared/decisions.ts';
import type { Call } from '../agents/rig/dialects.ts';
import { type AgentName, type Place, put } from '../agents/rig/homes.ts';

export interface Actor {
  /** Drawn once it takes prompts. */
  started: string;
  /** Its own word, key or command, for one that the scenes wait for, press or send. */
  own?: Record<string, string>;
  /** For an agent that pauses while it repaints after a resize: how long its screen must hold still. */
  stillMs?: number;
  /** The key that it has in place of a command that the scenes send. */
  keyFor?: Record<string, string>;
  /** It asks about the folder in every new home. */
  alwaysAsksTrust?: true;
  /** The dialogs behind which the screen does not tell whether a prompt is queued. */
  queueHiddenBy: DecisionKind[];
  /** Takes back the trust in the folder that its set-up gave. */
  distrust?(place: Place): void;
  /** Connects the MCP server, and gives the flags that this takes. */
  connect(place: Place): string[];
  addNote: Call;
}

const NOTES = { command: 'node', args: [join(import.meta.dirname, 'notes-server.mjs')] };
const input = { text: 'Paint the button amber' };

export const CAST: Record<AgentName, Actor> = {
  claude: {
    started: 'manual',
    queueHiddenBy: ['permission', 'question', 'plan', 'trust'],
    distrust: ({ home }) => put(join(home, '.claude.json'), JSON.stringify({ hasCompletedOnboarding: true })),
    connect: () => ['--mcp-config', JSON.stringify({ mcpServers: { notes: NOTES } })],
    addNote: { name: 'mcp__notes__add_note', input },
  },
  codex: {
    started: 'gpt-5.5 default',
    queueHiddenBy: ['permission', 'question', 'plan'],
    distrust({ home, cwd }) {
      const file = join(home, '.codex/config.toml');
      const { projects, ...config } = parse(readFileSync(file, 'utf8'));
      put(file, stringify(config));
      put(join(cwd, '.git/HEAD'), 'ref: refs/heads/main\n');
    },
    connect({ home }) {
      appendFileSync(join(home, '.codex/config.toml'), stringify({ mcp_servers: { notes: NOTES } }));
      return [];
    },
    addNote: { name: 'add_note', namespace: 'mcp__notes', input },
  },
  copilot: {
    started: 'Manual Approval',
    own: {
      'step 70': 'lines]',
      interrupted: 'cancelled',
      '\x1b': copilot.keys.interrupt,
      'Trust this folder': 'Do you trust',
    },
    queueHiddenBy: ['permission', 'question', 'plan', 'trust'],
    distrust: ({ home }) => put(join(home, '.copilot/config.json'), '{}'),
    connect: () => ['--additional-mcp-config', JSON.stringify({ mcpServers: { notes: NOTES } })],
    addNote: { name: 'notes-add_note', input },
  },
  gemini: {
    started: 'Type your message',
    stillMs: 2000,
    own: { 401: 'API Error', interrupted: 'cancelled', 'Trust this folder': 'Do you trust' },
    queueHiddenBy: ['permission', 'question', 'plan', 'trust'],
    distrust: ({ home }) => put(join(home, '.gemini/trustedFolders.json'), '{}'),
    connect({ cwd }) {
      put(join(cwd, '.gemini/settings.json'), JSON.stringify({ mcpServers: { notes: NOTES } }));
      return [];
    },
    addNote: { name: 'mcp_notes_add_note', input },
  },
  kimi: {
    started: 'context:',
    alwaysAsksTrust: true,
    queueHiddenBy: [],
    connect({ home }) {
      put(join(home, '.kimi-code/mcp.json'), JSON.stringify({ mcpServers: { notes: NOTES } }));
      return [];
    },
    addNote: { name: 'mcp__notes__add_note', input },
  },
  opencode: {
    started: 'Build ·',
    own: {
      '1. Yes': 'Pasted',
      ' 2. ': 'enter',
      1: '\r',
      '\x1b': opencode.keys.interrupt,
      401: 'API key',
    },
    keyFor: { '/plan': '\t', '/model': '\x18m' },
    queueHiddenBy: ['permission', 'question', 'plan'],
    connect({ cwd }) {
      const notes = { type: 'local', command: [NOTES.command, ...NOTES.args] };
      put(join(cwd, 'opencode.json'), JSON.stringify({ mcp: { notes } }));
      return [];
    },
    addNote: { name: 'notes_add_note', input },
  },
  pi: {
    started: 'scripted',
    own: { ' 2. ': 'navigate', 1: '\r', interrupted: 'aborted', 'Trust this folder': 'Trust project', select: 'other' },
    queueHiddenBy: ['permission', 'question', 'trust'],
    distrust: ({ cwd }) => put(join(cwd, '.pi/settings.json'), '{}'),
    connect({ home }) {
      put(
        join(home, '.pi/agent/mcp.json'),
        JSON.stringify({ mcpServers: { notes: { ...NOTES, exposure: 'direct' } } }),
      );
      return [];
    },
    addNote: { name: 'mcp__notes__add_note', input },
  },
  qwen: {
    started: 'Type your message',
    stillMs: 1000,
    own: { interrupted: 'cancelled', 'Trust this folder': 'Do you trust' },
    queueHiddenBy: ['trust'],
    distrust: ({ home }) => put(join(home, '.qwen/trustedFolders.json'), '{}'),
    connect: () => ['--mcp-config', JSON.stringify({ mcpServers: { notes: { ...NOTES, alwaysLoadTools: true } } })],
    addNote: { name: 'mcp__notes__add_note', input },
  },
};
