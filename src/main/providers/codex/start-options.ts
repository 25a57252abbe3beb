import { words } from '../command-line.ts';
import type { StartOptions } from '../start-options.ts';
import { SYNTAX } from './launch.ts';

export const startOptions: StartOptions = {
  syntax: SYNTAX,
  modelFlags: ['--model', '-m'],
  models: [],
  modelHint: 'a name from the list that /model shows',
  permissionFlags: words(`-s --sandbox -a --ask-for-approval --approve-for-me --not-so-yolo --yolo
    --dangerously-bypass-approvals-and-sandbox`),
  modes: {
    ask: {
      flags: ['--sandbox', 'read-only', '--ask-for-approval', 'on-request'],
      effect: 'reads freely, and asks before it changes anything',
    },
    edits: {
      flags: ['--sandbox', 'workspace-write', '--ask-for-approval', 'on-request'],
      effect: 'edits and runs commands in its folder, and asks to go beyond it',
    },
    skip: {
      flags: ['--dangerously-bypass-approvals-and-sandbox'],
      effect: 'will run any command and change any file without asking you, and with no sandbox',
    },
  },
};
