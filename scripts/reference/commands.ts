/** The page for the command line, from the program that parses it. */
import type { Argument, Command, Option } from 'commander';
import { EXITS } from '../../src/cli/failure.ts';
import { createProgram } from '../../src/cli/program.ts';
import { code, either, link, sentences, table } from './markdown.ts';

export function commandsPage(): string[] {
  const program = createProgram();
  const common = program.options.filter(({ long }) => long !== '--version');
  const groups = Map.groupBy(program.commands, (command) => command.helpGroup().replace(/:$/, ''));
  const exceptions = ({ long }: Option): string | false => {
    const lacking = program.commands.filter(({ options }) => !options.some((option) => option.long === long));
    return lacking.length > 0 && `Not for ${either(lacking.map((command) => code(command.name())))}`;
  };
  return [
    '# Commands',
    'Every command of `interlock`. [The command line](../topics/cli.md) explains rights, waiting and output.',
    table(
      ['For', 'Commands'],
      Array.from(groups, ([title, commands]) => [
        title,
        commands.map((command) => link(code(command.name()), pathOf(command))).join(', '),
      ]),
    ),
    '## Common options',
    'Each command has `--help`, and `interlock --version` prints the version.',
    table(
      ['Option', 'Meaning'],
      common.map((option) => [code(option.flags), sentences(option.description, exceptions(option))]),
    ),
    '## Exit codes',
    table(
      ['Code', 'Meaning'],
      [['0', 'Done.'], ...Object.values(EXITS).map(({ status, meaning }) => [String(status), sentences(meaning)])],
    ),
    ...Array.from(groups).flatMap(([title, commands]) => [
      `## ${title}`,
      ...commands.flatMap((command) => section(command, '###', common)),
    ]),
  ];
}

function section(command: Command, level: string, common: Option[]): string[] {
  const [first] = command.commands;
  const options = command.options.filter(({ long, hidden }) => !hidden && !common.some((each) => each.long === long));
  const operands = command.registeredArguments.filter(({ description, argChoices }) => description || argChoices);
  const examples = afterword(command).replace('Examples:\n', '').replace(/^ {2}/gm, '');
  return [
    `${level} ${code(pathOf(command))}`,
    sentences(
      command.description(),
      ...command.aliases().map((alias) => `Also called ${code(alias)}`),
      first && `With no subcommand, it runs ${code(first.name())}`,
    ),
    first ? '' : `Usage: ${code(`${pathOf(command)} ${command.usage()}`)}`,
    table(
      ['Option', 'Meaning'],
      [
        ...operands.map((operand) => [code(`<${operand.name()}>`), meaningOf(operand)]),
        ...options.map((option) => [code(option.flags) + (option.mandatory ? ' (required)' : ''), meaningOf(option)]),
      ],
    ),
    examples && `\`\`\`sh\n${examples}\n\`\`\``,
    ...command.commands.flatMap((subcommand) => section(subcommand, `${level}#`, common)),
  ];
}

function meaningOf({ description, argChoices, defaultValue, defaultValueDescription }: Option | Argument): string {
  return sentences(
    description,
    argChoices && `One of ${either(argChoices.map(code))}`,
    defaultValue !== undefined && `By default, ${defaultValueDescription ?? code(String(defaultValue))}`,
  );
}

function pathOf(command: Command): string {
  return command.parent ? `${pathOf(command.parent)} ${command.name()}` : command.name();
}

/** What `--help` prints after the options. Commander gives that text out only by printing it. */
function afterword(command: Command): string {
  let text = '';
  command.configureHelp({ formatHelp: () => '' });
  command.configureOutput({
    writeOut: (part) => {
      text += part;
    },
  });
  command.outputHelp();
  return text.trim();
}
