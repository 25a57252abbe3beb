/** Which editor the user has, and the command that opens a file in it. No shell ever reads that command. */
import { realpathSync } from 'node:fs';
import { basename } from 'node:path';
import type { FilePlace } from '../../shared/file-places.ts';
import { Refusal } from '../../shared/refusal.ts';
import type { Settings } from '../../shared/settings.ts';
import { findProgram } from '../agents/environment.ts';
import type { Environment } from '../providers/provider.ts';

export interface EditorCommand {
  readonly command: string[];
  readonly inPane: boolean;
}

/** The user's setting. With `needsTerminal`, an editor with a window is passed over, since nobody would see it. */
export type EditorChoice = Settings['editor'] & { readonly needsTerminal?: boolean };

interface Editor {
  readonly names: readonly string[];
  readonly args: readonly string[];
  readonly inPane: boolean;
}

const AT_PLACE = '{file}:{line}:{column}';

function editor(names: string, args: string, opensIn: 'pane' | 'window'): Editor {
  return { names: names.split(' '), args: args.split(' '), inPane: opensIn === 'pane' };
}

const EDITORS = [
  editor('code code-insiders codium code-oss cursor windsurf', `--goto ${AT_PLACE}`, 'window'),
  editor('zed zeditor subl sublime_text', AT_PLACE, 'window'),
  editor(
    'idea webstorm pycharm goland clion rider rubymine phpstorm rustrover kate',
    '--line {line} --column {column} {file}',
    'window',
  ),
  editor('gedit gnome-text-editor', '+{line}:{column} {file}', 'window'),
  editor('gvim mvim bbedit', '+{line} {file}', 'window'),
  editor('mate', '--line {line}:{column} {file}', 'window'),
  editor('nvim vim', '+normal!{line}G{column}| {file}', 'pane'),
  editor('vi joe mg ne', '+{line} {file}', 'pane'),
  editor('hx helix', AT_PLACE, 'pane'),
  editor('emacs emacsclient kak micro', '+{line}:{column} {file}', 'pane'),
  editor('nano', '+{line},{column} {file}', 'pane'),
];
/** What `EDITOR` names is given a terminal by every other program too. */
const UNKNOWN = editor('', '{file}', 'pane');

/** For a user who has named none. An editor that somebody installed comes before those that every system has. */
const USUAL = 'cursor windsurf code codium zed subl idea nvim hx micro emacs nano vim vi'.split(' ');
/** These hand a file to whichever program claims its kind, and that may run it. */
const RUNS_FILES = /^(xdg-open|gio|kde-open|open)$/;
/** With these, macOS's `open` is told to use an editor. */
const OPEN_AS_TEXT = /^-\w*[abet]/;

/** `place.path` must be absolute, so that no editor can take it for an option. */
export function editorCommand(place: FilePlace, setting: EditorChoice, env: Environment): EditorCommand {
  const suits = ([name = '']: readonly string[]): boolean => {
    const program = setting.needsTerminal && findProgram(name, env, '/');
    return !program || kindOf(program).inPane;
  };
  const [name = '', ...own] =
    setting.command.length > 0 && suits(setting.command) ? setting.command : usersEditor(env, suits);
  const program = findProgram(name, env, '/');
  if (!program) throw new Refusal('unavailable', `The editor "${name}" was not found. Check editor.command.`);

  const known = kindOf(program);
  const args = own.some((word) => word.includes('{file}')) ? own : [...own, ...known.args];
  const values = { file: place.path, line: place.line, column: place.column };
  const fill = (word: string): string =>
    word.replace(/\{(file|line|column)\}/g, (_, key: keyof typeof values) => String(values[key]));
  return {
    command: [program, ...args.map(fill)],
    inPane: setting.opens_in === 'auto' || setting.needsTerminal ? known.inPane : setting.opens_in === 'pane',
  };
}

function usersEditor(env: Environment, suits: (command: string[]) => boolean): string[] {
  const isInstalled = (name: string): boolean => findProgram(name, env, '/') !== null;
  const named = [env.VISUAL ?? '', env.EDITOR ?? ''].map((text) => (isInstalled(text) ? [text] : wordsOf(text)));
  const found = [...named, ...USUAL.map((name) => [name])]
    .filter(suits)
    .find(
      ([name = '', ...args]) =>
        isInstalled(name) && (!RUNS_FILES.test(basename(name)) || args.some((arg) => OPEN_AS_TEXT.test(arg))),
    );
  if (found) return found;
  throw new Refusal('unavailable', 'No editor was found. Set editor.command in the settings, or VISUAL in your shell.');
}

/** By its own name, or else by the one that it is a link to, as Debian's `editor` is to `vim.basic`. */
function kindOf(program: string): Editor {
  const names = [program, realpathSync(program)].map((path) => basename(path).replace(/\..*/, ''));
  return names.flatMap((name) => EDITORS.filter((known) => known.names.includes(name)))[0] ?? UNKNOWN;
}

/** Splits as a shell would by spaces, quotes and backslashes. Nothing is expanded. */
function wordsOf(text: string): string[] {
  const words = text.match(/(?:'[^']*'|"[^"]*"|\\.|[^\s'"\\])+/g) ?? [];
  return words.map((word) => word.replace(/'([^']*)'|"([^"]*)"|\\(.)/g, '$1$2$3'));
}
