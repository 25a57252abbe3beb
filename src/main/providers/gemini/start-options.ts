import type { StartOptions } from '../start-options.ts';
import { SYNTAX } from './launch.ts';

export const startOptions: StartOptions = {
  syntax: SYNTAX,
  modelFlags: ['--model', '-m'],
  models: ['auto', 'pro', 'flash', 'flash-lite'],
  modelHint: "an alias such as pro, or a model's full name",
  permissionFlags: ['--approval-mode', '-y', '--yolo'],
  modes: {
    plan: { flags: ['--approval-mode', 'plan'], effect: 'reads and makes a plan, and asks before it carries that out' },
    ask: { flags: ['--approval-mode', 'default'], effect: 'asks before it edits a file or runs a command' },
    edits: { flags: ['--approval-mode', 'auto_edit'], effect: 'edits files without asking, and asks before a command' },
    skip: { flags: ['--approval-mode', 'yolo'], effect: 'will run any command and change any file without asking you' },
  },
};
