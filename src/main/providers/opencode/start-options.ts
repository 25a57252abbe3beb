import type { StartOptions } from '../start-options.ts';
import { SYNTAX } from './syntax.ts';

export const startOptions: StartOptions = {
  syntax: SYNTAX,
  modelFlags: ['--model', '-m'],
  models: [],
  modelHint: 'provider/model',
  permissionFlags: ['--auto', '--agent'],
  modes: {
    plan: { flags: ['--agent', 'plan'], effect: 'starts with its Plan agent, which edits no files' },
    skip: { flags: ['--auto'], effect: 'will do anything that its settings do not deny, without asking you' },
  },
};
