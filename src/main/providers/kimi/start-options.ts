import type { StartOptions } from '../start-options.ts';
import { SYNTAX } from './launch.ts';

export const startOptions: StartOptions = {
  syntax: SYNTAX,
  modelFlags: ['--model', '-m'],
  models: [],
  modelHint: "a model's alias in its config.toml",
  permissionFlags: ['-y', '--yolo', '--yes', '--auto-approve', '--auto', '--plan'],
  // Kimi's names are the reverse of other agents': it is `--auto` that never asks.
  modes: {
    plan: { flags: ['--plan'], effect: 'reads and makes a plan, and asks before it carries that out' },
    auto: { flags: ['--yolo'], effect: 'runs routine edits and commands without asking, and asks about risky ones' },
    skip: { flags: ['--auto'], effect: 'will run any command and change any file without asking you' },
  },
};
