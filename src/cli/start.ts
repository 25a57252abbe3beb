import { type Command, Option } from 'commander';
import type { AgentSpec, NewAgent, PermissionMode } from '../shared/agents.ts';
import { connect } from './connect.ts';
import { Failure } from './failure.ts';
import { type CommonOptions, cwdOption, fileOption, gatewayCommand, pathFor, timeoutOption } from './options.ts';
import { note, print } from './output.ts';
import { type PictureOptions, pictureOption, withPictures } from './pictures.ts';
import { replyToRequest } from './requests.ts';
import { readText, type TextOptions } from './text-input.ts';
import type { WaitOptions } from './waiting.ts';

export interface AgentOptions {
  readonly name?: string;
  readonly cwd: string;
  readonly model?: string;
  readonly permissionMode?: PermissionMode;
  readonly headless?: true;
  readonly allowUnaskedTools?: true;
  readonly worktree?: true;
  readonly branch?: string;
  readonly base?: string;
}

interface StartOptions extends AgentOptions, CommonOptions, PictureOptions, TextOptions, WaitOptions {
  readonly prompt?: string;
  readonly wait?: true;
}

const PERMISSION_MODES: PermissionMode[] = ['plan', 'ask', 'edits', 'auto', 'skip'];

export function startCommand(): Command {
  const command = gatewayCommand(
    'start [profile] [command...]',
    'start an agent by its profile, or any command after --',
    'start claude --name api --prompt "Run the tests"',
    'start codex --branch fix-login --prompt "Fix the login test"',
    'start claude --model opus --permission-mode plan',
    'start --name review -- codex --model gpt-5',
    'start claude --headless --file question.md --wait',
  ).usage('[options] [profile] [-- command...]');
  return withAgentOptions(command)
    .option('-p, --prompt <text>', 'queue a first prompt; - reads it from standard input')
    .addOption(fileOption('the first prompt'))
    .addOption(pictureOption())
    .option('-w, --wait', "wait for the first prompt's turn, and print the reply")
    .addOption(timeoutOption().implies({ wait: true }))
    .action((_profile, _command, options: StartOptions, { args }: Command) => start(args, options));
}

export function withAgentOptions(command: Command): Command {
  return command
    .option('--name <name>', 'what to call the agent')
    .addOption(cwdOption('the folder that it works in'))
    .option('--model <model>', "its model, by the agent's own name for it")
    .addOption(
      new Option('--permission-mode <mode>', 'what it may do without asking; skip switches its checks off').choices(
        PERMISSION_MODES,
      ),
    )
    .option('--headless', "use the agent's non-interactive mode, with no terminal")
    .addOption(new Option('--allow-unasked-tools', 'accept a headless mode that runs tools without asking'))
    .option('--worktree', 'work in a new git worktree of the folder')
    .addOption(new Option('--branch <branch>', "the worktree's new branch").implies({ worktree: true }))
    .addOption(new Option('--base <commit>', 'where that branch starts').implies({ worktree: true }));
}

export function worktreeOf({ worktree, branch, base }: AgentOptions): NewAgent['worktree'] {
  return worktree && { branch, base };
}

export function specOf(options: AgentOptions & CommonOptions): AgentSpec {
  const { name, cwd, model, permissionMode, headless, allowUnaskedTools } = options;
  return {
    name,
    cwd: pathFor(options, cwd),
    model,
    permission_mode: permissionMode,
    headless,
    allow_unasked_tools: allowUnaskedTools,
  };
}

/** Commander drops the `--`, so only the process's own arguments tell a profile from a command. */
function programOf(operands: string[]): Pick<AgentSpec, 'profile' | 'command'> {
  const dashes = process.argv.indexOf('--');
  const command = dashes < 0 ? [] : process.argv.slice(dashes + 1);
  const [profile, extra] = operands.slice(0, operands.length - command.length);
  if (extra !== undefined)
    throw new Failure(
      'usage',
      `"${extra}" is not expected. A first prompt goes after --prompt, and a command after --.`,
    );
  if (command.length > 0) return { profile, command };
  if (profile === undefined) throw new Failure('usage', 'Name a profile, or give a command after --.');
  return { profile };
}

async function start(operands: string[], options: StartOptions): Promise<void> {
  const spec = { ...programOf(operands), ...specOf(options) };
  const prompted = options.prompt !== undefined || options.file !== undefined;
  if (options.wait && !prompted)
    throw new Failure('usage', '--wait needs a first prompt. To wait until the agent is ready, use `interlock wait`.');
  if (options.picture && !prompted) throw new Failure('usage', '--picture needs a first prompt.');
  const written = prompted ? await readText('prompt', options.prompt, options) : undefined;

  const client = connect(options);
  const prompt = written && (await withPictures(client, written, options));
  const agent = await client.call('agents.start', { ...spec, worktree: worktreeOf(options), prompt });
  const { name, worktree, request_id } = agent;
  const started = worktree ? `Started ${name} on ${worktree.branch}, in ${worktree.path}.` : `Started ${name}.`;
  if (request_id === undefined) return print(options, agent, started);

  note(options, started);
  if (!options.wait) return print(options, agent, `Queued ${request_id}.`);
  const request = await replyToRequest(client, agent, request_id, options);
  print(options, { ...agent, ...request }, request.reply ?? '');
}
