/** Opening a file in the user's editor, as a click on `path:line` in a terminal does. */
import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { mentionsIn } from '../shared/file-places.ts';
import { connect } from './connect.ts';
import { type CommonOptions, gatewayCommand, pathFor } from './options.ts';
import { print } from './output.ts';

export function editCommand(): Command {
  return gatewayCommand('edit <place>', 'open a file at a line in your editor', 'edit src/app.ts:12:5').action(edit);
}

async function edit(text: string, options: CommonOptions): Promise<void> {
  const readings = existsSync(text) ? [] : mentionsIn(text).flat();
  const { path = text, line, column } = readings.find(({ start }) => start === 0) ?? {};
  const from_afar = options.host !== undefined;
  const reply = await connect(options).call('editor.open', { path: pathFor(options, path), line, column, from_afar });
  print(options, reply, `Opened ${path} in ${reply.id ? 'a new pane' : 'your editor'}.`);
}
