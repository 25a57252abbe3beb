/** Saved prompts. None of these commands sends one. */
import type { Command } from 'commander';
import { connect } from './connect.ts';
import { Failure } from './failure.ts';
import { type CommonOptions, cwdOption, fileOption, gatewayCommand, group, pathFor } from './options.ts';
import { excerpt, note, print, table } from './output.ts';
import { readText, type TextOptions } from './text-input.ts';

interface Options extends CommonOptions {
  readonly cwd: string;
  readonly project?: true;
}

export function savedPromptsCommand(): Command {
  const commands = [
    gatewayCommand('list', "list your saved prompts and the project's", 'prompts').action(list),
    gatewayCommand('show <name>', 'print a saved prompt', 'prompts show review | interlock send api')
      .option('--project', "the project's prompt of that name, and not your own")
      .action(show),
    gatewayCommand('save <name> [text]', 'save a prompt', 'prompts save review "Review the last commit"')
      .addOption(fileOption('the prompt'))
      .option('--project', 'save it in the project, and not among your own')
      .option('--replace', 'write over a prompt of that name')
      .action(save),
  ];
  const inProject = commands.map((command) => command.addOption(cwdOption('a folder of the project')));
  return group('prompts', 'list, show and save the prompts that you use often', inProject);
}

async function list(options: Options): Promise<void> {
  const found = await connect(options).call('savedPrompts.list', { cwd: pathFor(options, options.cwd) });
  const rows = found.prompts.map(({ name, origin, text }) => [name, origin, excerpt(text)]);
  print(options, found, table(['NAME', 'FROM', 'PROMPT'], rows, 'There are no saved prompts.'));
  for (const { file, message } of found.errors) note(options, `${file}: ${message}`);
}

/** A project's prompt never stands in for the user's, since the output may be piped to an agent unread. */
async function show(name: string, options: Options): Promise<void> {
  const { prompts, errors } = await connect(options).call('savedPrompts.list', { cwd: pathFor(options, options.cwd) });
  const origin = options.project ? 'project' : 'user';
  const found = prompts.find((prompt) => prompt.name === name.normalize() && prompt.origin === origin);
  if (found) return print(options, found, found.text);
  const missing = options.project
    ? `The project has no saved prompt "${name}".`
    : `You have no saved prompt "${name}". For one of the project's, add --project.`;
  throw new Failure('usage', [missing, ...errors.map(({ file, message }) => `${file}: ${message}`)].join('\n'));
}

async function save(
  name: string,
  text: string | undefined,
  options: Options & TextOptions & { replace?: true },
): Promise<void> {
  const saved = await connect(options).call('savedPrompts.save', {
    name,
    text: await readText('prompt', text, options),
    origin: options.project ? 'project' : 'user',
    cwd: pathFor(options, options.cwd),
    replace: options.replace,
  });
  print(options, saved, `Saved ${saved.file}.`);
}
