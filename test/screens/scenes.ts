/** The scenes. Each starts a fresh agent, and labels a capture by what its own steps have brought about. */
import type { HookFact } from '../../src/main/providers/hook-event.ts';
import type { Reading } from '../../src/main/providers/reading.ts';
import type { DecisionKind } from '../../src/shared/decisions.ts';
import type { Dialect, Reply } from '../agents/rig/dialects.ts';
import type { AgentName, Place } from '../agents/rig/homes.ts';
import type { Failure } from '../agents/rig/model.ts';
import type { Actor } from './cast.ts';

export interface Capture {
  capture: string;
  is: Reading['activity'];
  draft?: true;
  queued?: true;
  dialog?: DecisionKind;
  /** `interrupted`, or the class of the error that ended the turn. */
  ending?: string;
  /** The words that tell that class. Where they have scrolled out of view, it is `unknown`. */
  cause?: RegExp;
}

export type Step =
  | Capture
  /** Submits a prompt. With no `answer`, the cue in the prompt picks the model's reply. */
  | { send: string; answer?(dialect: Dialect, world: Place & Actor): Reply | Failure }
  | { paste: string }
  | { press: string }
  /** Waits for text, wherever it wraps. */
  | { shows: string }
  /** Waits for a hook that the agent has fired since the last prompt. */
  | { fires: HookFact['kind'] }
  /** Waits until the model holds its reply back. */
  | { model: 'holds' };

export interface Scene {
  name: string;
  only?: AgentName[];
  except?: AgentName[];
  setting?: 'untrusted' | 'mcp';
  steps: Step[];
}

const ESC = '\x1b';
/** Every dialog numbers its options. */
const OPTIONS_SHOW = { shows: ' 2. ' };
const TURN_ENDS = { fires: 'turn_ended' };
const LONG_DRAFT = Array.from({ length: 70 }, (_, line) => `step ${line + 1}`);
const LONG_COMMAND = `touch ${Array.from({ length: 14 }, (_, part) => `chapter-${part + 1}.md`).join(' ')}`;
const QUOTED_DIALOGS = `They look like this:

\`\`\`
✻ Beaming… (3s · esc to interrupt)
• Working (2s • esc to interrupt)
────────────────────────
Do you want to proceed?
❯ 1. Yes
  2. No
› 1. Yes, proceed (y)
▶ 1. Approve once
Press enter to confirm or esc to cancel
\`\`\``;

const permission = (capture: string): Capture => ({ capture, is: 'blocked', dialog: 'permission' });
const failing = (status: number, type: string, message: string) => () => ({ status, error: { type, message } });

export const SCENES: Scene[] = [
  {
    name: 'drafts',
    steps: [
      { capture: 'fresh', is: 'idle' },
      { paste: 'Rename 設定ファイル 🙂 to café.toml\n\n> 1. Yes' },
      { shows: '1. Yes' },
      { capture: 'draft-wide', is: 'idle', draft: true },
      // A line at a time, since one long paste would collapse.
      ...LONG_DRAFT.map((line) => ({ paste: `\n${line}` })),
      { shows: 'step 70' },
      { capture: 'draft-scrolled', is: 'idle', draft: true },
    ],
  },
  {
    name: 'answers',
    steps: [
      { send: 'What do dialogs look like?', answer: () => ({ text: [QUOTED_DIALOGS] }) },
      TURN_ENDS,
      { capture: 'quoted-dialogs', is: 'idle' },
      { send: 'Think it over. [held say]' },
      { model: 'holds' },
      { capture: 'working', is: 'working' },
      { send: 'Then update the changelog' },
      { shows: 'changelog' },
      { capture: 'queued', is: 'working', queued: true },
    ],
  },
  {
    name: 'stream',
    steps: [
      { send: 'Take your time. [quiet]' },
      { shows: 'first part' },
      { capture: 'quiet-stream', is: 'working' },
      { press: ESC },
      { shows: 'interrupted' },
      // Qwen puts the prompt back in its composer.
      { press: '\x15' },
      { capture: 'interrupted', is: 'idle', ending: 'interrupted' },
      { send: '/model' },
      { shows: 'select' },
      { capture: 'model-picker', is: 'unknown' },
    ],
  },
  {
    name: 'errors',
    steps: [
      { send: 'Go on. [fail]' },
      { shows: '401' },
      { capture: 'error-login', is: 'idle', ending: 'authentication_failed' },
      { send: 'Again.', answer: failing(403, 'permission_error', "You've reached your usage limit for this cycle.") },
      { shows: 'usage limit' },
      { capture: 'usage-limit', is: 'idle', ending: 'rate_limit', cause: /usage\s+limit/ },
    ],
  },
  {
    name: 'shell',
    steps: [
      { send: 'Start the book.', answer: (dialect) => ({ calls: [dialect.shell(LONG_COMMAND)] }) },
      OPTIONS_SHOW,
      permission('shell'),
    ],
  },
  {
    name: 'files',
    except: ['qwen'],
    steps: [
      { send: '[write notes.txt]' },
      OPTIONS_SHOW,
      permission('write'),
      { press: '1' },
      TURN_ENDS,
      { send: '[edit notes.txt]' },
      { fires: 'call_asking' },
      OPTIONS_SHOW,
      permission('edit'),
    ],
  },
  {
    name: 'files-by-whole-path',
    only: ['qwen'],
    steps: [
      { send: 'Write it.', answer: (dialect, { cwd }) => ({ calls: [dialect.write(`${cwd}/notes.txt`, 'before\n')] }) },
      OPTIONS_SHOW,
      permission('write'),
      { press: '1' },
      TURN_ENDS,
      {
        send: 'Edit it.',
        answer: (dialect, { cwd }) => ({ calls: [dialect.edit(`${cwd}/notes.txt`, 'before', 'after')] }),
      },
      { fires: 'call_asking' },
      OPTIONS_SHOW,
      permission('edit'),
    ],
  },
  {
    name: 'fetch',
    only: ['claude'],
    steps: [
      {
        send: 'Read the guide.',
        answer: (_, { modelUrl }) => ({
          calls: [{ name: 'WebFetch', input: { url: `${modelUrl}/guide`, prompt: 'Sum it up' } }],
        }),
      },
      OPTIONS_SHOW,
      permission('fetch'),
    ],
  },
  {
    name: 'mcp',
    setting: 'mcp',
    steps: [
      { send: 'Make a note.', answer: (_, { addNote }) => ({ calls: [addNote] }) },
      OPTIONS_SHOW,
      permission('mcp'),
      { press: '1' },
      TURN_ENDS,
      { capture: 'after-tool', is: 'idle' },
    ],
  },
  {
    name: 'question',
    except: ['pi'],
    steps: [
      { send: '/plan' },
      { shows: 'plan' },
      { send: '[question]' },
      { shows: 'Blends in' },
      { capture: 'question', is: 'blocked', dialog: 'question' },
    ],
  },
  {
    name: 'question-with-no-plan-mode',
    only: ['pi'],
    steps: [{ send: '[question]' }, OPTIONS_SHOW, { capture: 'question', is: 'blocked', dialog: 'question' }],
  },
  {
    name: 'plan',
    except: ['pi'],
    steps: [
      { send: '/plan' },
      { shows: 'plan' },
      { send: '[draft]' },
      TURN_ENDS,
      { send: '[plan]' },
      OPTIONS_SHOW,
      { capture: 'plan', is: 'blocked', dialog: 'plan' },
    ],
  },
  {
    name: 'trust',
    except: ['opencode'],
    setting: 'untrusted',
    steps: [{ shows: 'Trust this folder' }, { capture: 'trust', is: 'blocked', dialog: 'trust' }],
  },
];
