/** The page for the settings file, from its schema and the table of the window's commands. */
import { COMMAND_SPECS } from '../../src/shared/commands.ts';
import { Settings } from '../../src/shared/settings.ts';
import { fieldsOf, fieldTable, type Schema, schemaOf } from './fields.ts';
import { code, sentences, table } from './markdown.ts';

export function settingsPage(): string[] {
  return [
    '# Settings',
    'Everything that `settings.jsonc` can hold. [Settings and keys](../topics/settings.md) explains the file, and how a key is written.',
    ...fieldsOf(schemaOf(Settings, 'input')).flatMap(([name, schema]) => [
      `## ${code(name)}`,
      sentences(schema.description),
      name === 'keys' ? keysTable() : settingsTable(name, schema),
    ]),
  ];
}

function settingsTable(name: string, { description: _shownAbove, ...schema }: Schema): string {
  const { additionalProperties: eachProfile } = schema;
  const properties = eachProfile ? { [`${name}.PROFILE`]: eachProfile } : { [name]: schema };
  return fieldTable('Setting', { properties }, 'input');
}

function keysTable(): string {
  const keys = (chords: readonly string[]): string => chords.map(code).join(', ');
  return table(
    ['Command', 'Name in `keys`', 'macOS', 'Linux'],
    Object.entries(COMMAND_SPECS).map(([id, { title, mac, linux }]) => [title, code(id), keys(mac), keys(linux)]),
  );
}
