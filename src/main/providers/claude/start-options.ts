import type { StartOptions } from '../start-options.ts';
import { SYNTAX } from './launch.ts';

export const startOptions: StartOptions = {
  syntax: SYNTAX,
  modelFlags: ['--model'],
  models: ['fable', 'opus', 'sonnet', 'haiku'],
  modelHint: "an alias such as opus, or a model's full name",
  permissionFlags: ['--permission-mode', '--dangerously-skip-permissions'],
  modes: {
    plan: {
      flags: ['--permission-mode', 'plan'],
      effect: 'reads and makes a plan, and asks before it carries that out',
    },
    ask: { flags: ['--permission-mode', 'manual'], effect: 'asks before it edits a file or runs a command' },
    edits: { flags: ['--permission-mode', 'acceptEdits'], effect: 'changes files in its folder without asking' },
    auto: { flags: ['--permission-mode', 'auto'], effect: 'has a model judge each action in your place' },
    skip: {
      flags: ['--permission-mode', 'bypassPermissions'],
      effect: 'will run any command and change any file without asking you',
    },
  },
};
