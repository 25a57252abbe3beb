/** What a recipe file may hold, and the check that each name in it refers to a usable step or input. */
import { z } from 'zod';
import type { Fault } from '../../settings/yaml.ts';
import { type Part, parseTemplate } from './template.ts';

const MAX_STEPS = 50;

const Name = z.string().regex(/^[\p{L}\p{N}][\p{L}\p{M}\p{N}_-]*$/u, 'a name is letters, digits, "_" and "-"');
const Profiles = z.array(z.string()).min(1);
const label = z.string().optional();

const Input = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('text'), label, default: z.string().optional() }),
  z.strictObject({ type: z.literal('agent'), label, default: z.string().optional() }),
  z.strictObject({
    type: z.literal('agents'),
    label,
    default: z.union([z.literal('all'), z.array(z.string()).min(1)], 'expected "all" or a list of names').optional(),
  }),
  z.strictObject({ type: z.literal('profiles'), label, default: Profiles.optional() }),
]);

const WrittenStep = z.strictObject({
  id: Name,
  to: Name.optional(),
  start: z.union([Name, Profiles], "expected an input's name, or a list of profiles").optional(),
  worktree: z.boolean().default(false),
  after: z.array(Name).optional(),
  prompt: z
    .string('expected text. Put a prompt that starts with {{ in quotes, or under "prompt: |"')
    .regex(/\S/, 'it is blank')
    .regex(/^[\P{Cc}\t\n]*$/u, 'it holds a control character'),
});

export const Recipe = z
  .strictObject({
    title: z.string().min(1).optional(),
    description: z.string().default(''),
    inputs: z.record(Name, Input).default({}),
    steps: z.array(WrittenStep).min(1).max(MAX_STEPS),
  })
  .transform(({ steps, ...recipe }) => ({
    ...recipe,
    steps: steps.map(({ after, prompt, ...step }, index) => ({
      ...step,
      after: after ?? steps.slice(Math.max(0, index - 1), index).map(({ id }) => id),
      prompt: parseTemplate(prompt),
    })),
  }));
export type Recipe = z.infer<typeof Recipe>;
export type Step = Recipe['steps'][number];

export function faultsOf({ inputs, steps }: Recipe, profiles: readonly string[]): Fault[] {
  const types = new Map(Object.entries(inputs).map(([name, { type }]) => [name, type]));
  /** For each step so far, those that are sure to be over before it starts. */
  const awaited = new Map<string, Set<string>>();
  const faults: Fault[] = [];
  const unknownAmong = (listed: readonly string[] = []): string | null => {
    const unknown = listed.find((profile) => !profiles.includes(profile));
    return unknown === undefined ? null : `"${unknown}" is none of ${profiles.join(', ')}`;
  };

  for (const [name, input] of Object.entries(inputs)) {
    const message = input.type === 'profiles' && unknownAmong(input.default);
    if (message) faults.push({ path: ['inputs', name, 'default'], message });
  }

  steps.forEach(({ id, to, start, worktree, after, prompt }, index) => {
    const fault = (key: string, message: string | null, written?: string): void => {
      if (message) faults.push({ path: ['steps', index, key], message, written });
    };
    const before = new Set(after.flatMap((name) => [name, ...(awaited.get(name) ?? [])]));
    const unusable = (name: string): string | null => {
      if (!steps.some((step) => step.id === name)) return `there is no step "${name}"`;
      if (!awaited.has(name)) return `the step "${name}" does not come before this one`;
      return before.has(name) ? null : `this step does not wait for "${name}". Add it to "after"`;
    };

    if (awaited.has(id) || types.has(id)) fault('id', `"${id}" already names a step or an input`);
    for (const name of after) fault('after', unusable(name));
    if ((to === undefined) === (start === undefined)) fault('id', 'a step needs either "to" or "start"');
    if (worktree && !start) fault('worktree', 'only an agent that the step starts can have a worktree');
    if (Array.isArray(start)) fault('start', unknownAmong(start));
    if (typeof start === 'string' && types.get(start) !== 'profiles') {
      fault('start', `"${start}" is not an input of the type profiles. Profiles go in a list, as in [${start}]`);
    }
    if (to && !types.get(to)?.startsWith('agent')) {
      const isStep = steps.some((step) => step.id === to);
      fault('to', isStep ? unusable(to) : `"${to}" is neither a step nor an input of the type agent or agents`);
    }
    for (const part of prompt) {
      if (part.kind === 'reference') fault('prompt', referenceFault(part, types, unusable), part.written);
    }
    awaited.set(id, before);
  });
  return faults;
}

function referenceFault(
  { path, written }: Part & { kind: 'reference' },
  types: ReadonlyMap<string, string>,
  unusable: (step: string) => string | null,
): string | null {
  const [scope, name = '', ...rest] = path;
  const field = rest.join('.');
  if (scope === undefined) return '{{ is not closed on its line. For the braces themselves, write \\{{';
  if (scope === 'steps' && (field === 'reply' || field === 'folder')) return unusable(name);
  if (scope === 'inputs' && !types.has(name)) return `there is no input "${name}"`;
  if (scope === 'inputs' && (rest.length === 0 || (field === 'folder' && types.get(name)?.startsWith('agent')))) {
    return null;
  }
  return `${written} is none of inputs.NAME, inputs.AGENT.folder, steps.ID.reply and steps.ID.folder`;
}
