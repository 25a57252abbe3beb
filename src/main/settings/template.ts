/** The file that a new user finds, and the JSON Schema beside it. Both come from the zod schema. */
import { z } from 'zod';
import { spell } from '../../shared/chords.ts';
import { COMMAND_IDS, COMMAND_SPECS } from '../../shared/commands.ts';
import { Keymap } from '../../shared/keymap.ts';
import { DEFAULT_SETTINGS } from '../../shared/settings.ts';
import { fileSchema, type Host } from './parse.ts';

export const SCHEMA_FILE = 'settings.schema.json';

type Described = z.core.JSONSchema.JSONSchema;

/** The two `allow` keywords tell VS Code's JSON support, which most editors share, that this is JSONC. */
export function jsonSchema(host: Host): Described {
  const schema = z.toJSONSchema(fileSchema(host), { io: 'input', target: 'draft-7' });
  return { ...schema, title: 'Interlock settings', allowComments: true, allowTrailingCommas: true };
}

export function template(host: Host): string {
  const examples: Record<string, string[]> = { agents: agentExamples(host), keys: keyExamples(host) };
  const entry = (name: string, schema: Described, value: unknown): string[] => {
    const note = `// ${schema.description}${allowed(schema)}`;
    if (schema.type !== 'object') return [note, `"${name}": ${JSON.stringify(value)},`];
    return [note, `"${name}": {`, ...indent(examples[name] ?? entries(schema, value as object).flat()), '},'];
  };
  const entries = ({ properties = {} }: Described, values: object): string[][] =>
    Object.entries(values).map(([name, value]) => entry(name, properties[name] as Described, value));

  const sections = entries(jsonSchema(host), DEFAULT_SETTINGS).flatMap((lines) => ['', ...lines]);
  return [
    '// Interlock’s settings. Saving this file applies them. After a mistake, the last good ones stay in force.',
    '{',
    ...indent([`"$schema": "./${SCHEMA_FILE}",`, ...sections]),
    '}\n',
  ].join('\n');
}

function allowed({ enum: choices, minimum, maximum }: Described): string {
  if (choices) return ` One of ${choices.map((choice) => `"${choice}"`).join(', ')}.`;
  return minimum === undefined ? '' : ` From ${minimum} to ${maximum}.`;
}

function agentExamples({ profiles }: Host): string[] {
  return [
    `// The profiles are ${profiles.join(', ')}. Each takes a "command" (the program and its arguments,`,
    '// one string each, which no shell reads) and an "env" (variables to add to its environment).',
    `// "${profiles[0]}": { "command": ["${profiles[0]}", "--verbose"], "env": { "NO_COLOR": "1" } },`,
  ];
}

function keyExamples({ platform }: Host): string[] {
  const keymap = new Keymap({}, platform);
  return COMMAND_IDS.map((id) => {
    const keys = keymap.chordsOf(id).map((chord) => spell(chord, platform));
    return `// "${id}": ${JSON.stringify(keys.length > 1 ? keys : (keys[0] ?? null))}, // ${COMMAND_SPECS[id].title}`;
  });
}

function indent(lines: string[]): string[] {
  return lines.map((line) => line && `  ${line}`);
}
