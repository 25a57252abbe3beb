/** pi's keys, by default and as its user's `keybindings.json` changes them. */
import { join, resolve } from 'node:path';
import { z } from 'zod';
import { agentHome, parseJsonc, peekSettings } from '../agent-files.ts';
import { CommandLine } from '../command-line.ts';
import { firstChord, withoutUnbound } from '../keystroke.ts';
import type { Invocation, Keys } from '../provider.ts';
import { SYNTAX } from './launch.ts';

/**
 * Alt+Enter submits at rest and queues a follow-up during a turn, and pi's dialogs ignore it. It would queue a slash
 * command as words for the model, so a command takes Enter.
 */
export const KEYS: Keys = { submit: '\x1b[13;3u', submitCommand: '\r', interrupt: '\x1b', newline: '\x1b[13;2u' };

const Bindings = z.record(z.string(), z.union([z.string(), z.array(z.string())]).catch([]));

export function remappedKeys({ command, cwd, env }: Invocation): Partial<Keys> {
  const named = new CommandLine(command, SYNTAX).values('--agent-dir').at(-1) ?? env.PI_CODING_AGENT_DIR;
  const folder = named?.replace(/^~(?=\/|$)/, () => env.HOME ?? '~') ?? '';
  const home = folder ? resolve(cwd, folder) : agentHome({ cwd, env }, 'PI_CODING_AGENT_DIR', '.pi/agent');
  const bindings = peekSettings(join(home, 'keybindings.json'), (text) => Bindings.parse(parseJsonc(text))) ?? {};
  // pi still reads each action's older, short name.
  const bound = (action: string): string | string[] | undefined =>
    bindings[action] ?? bindings[action.slice(action.lastIndexOf('.') + 1)];
  const bytesOf = (keys: string | string[] = []): string | undefined => firstChord([keys].flat());

  const submitCommand = bytesOf(bound('tui.input.submit'));
  const followUp = bound('app.message.followUp') ?? (env.WSL_DISTRO_NAME || env.WSL_INTEROP ? 'ctrl+q' : 'alt+enter');
  const submit = bytesOf(followUp) ?? submitCommand ?? '\r';
  return withoutUnbound({
    submit: submit === KEYS.submit ? undefined : submit,
    submitCommand,
    interrupt: bytesOf(bound('app.interrupt')),
    newline: bytesOf(bound('tui.input.newLine')),
    clearLine: bytesOf(bound('tui.editor.deleteToLineStart')),
  });
}
