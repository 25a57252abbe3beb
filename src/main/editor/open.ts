/** Finds the files that a pane's output names, and opens one in the user's editor. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, resolve } from 'node:path';
import { AgentName } from '../../shared/agents.ts';
import type { FilePlace } from '../../shared/file-places.ts';
import { Refusal } from '../../shared/refusal.ts';
import type { Pane } from '../agents/pane.ts';
import type { Registry } from '../agents/registry.ts';
import type { Environment } from '../providers/provider.ts';
import { folderOf } from '../terminal/processes.ts';
import { type EditorChoice, editorCommand } from './command.ts';

/** The command of an editor with a window passes the file on and exits, or stays for as long as that window. */
const FAILS_WITHIN_MS = 1000;

/** Where a pane's relative paths start: with the program that has the keyboard, which may be a shell inside its shell. */
export function foldersOf(pane: Pane): string[] {
  const group = pane.terminal.foregroundGroup();
  const inner = group === null ? null : folderOf(group);
  return [...new Set([inner ?? [], pane.view().cwd].flat())];
}

/** The absolute path, or null unless it is a regular file. */
export async function findFile(path: string, folders: readonly string[], env: Environment): Promise<string | null> {
  const expanded = path.replace(/^~(?=\/)/, () => env.HOME ?? homedir());
  for (const folder of folders) {
    const file = resolve(folder, expanded);
    if ((await stat(file).catch(() => null))?.isFile()) return file;
  }
  return null;
}

/** Gives the pane that the editor runs in, or null for one with a window of its own. */
export async function openInEditor(
  place: FilePlace,
  from: Pane | undefined,
  setting: EditorChoice,
  agents: Registry,
): Promise<Pane | null> {
  const env = await agents.starter.environment;
  const path = await findFile(place.path, from ? foldersOf(from) : [env.HOME ?? homedir()], env);
  if (!path) throw new Refusal('not_found', `There is no file ${place.path}.`);

  const { command, inPane } = editorCommand({ ...place, path }, setting, env);
  if (!inPane) return startApart(command, dirname(path), env).then(() => null);
  const { data: name } = AgentName.safeParse(basename(path));
  const cwd = from?.view().cwd ?? dirname(path);
  const spec = { profile: 'shell', command, cwd, name: name && !agents.find(name) ? name : undefined };
  return agents.start(spec, { closesWhenLeft: true });
}

async function startApart([program = '', ...args]: string[], cwd: string, env: Environment): Promise<void> {
  const child = spawn(program, args, { cwd, env, detached: true, stdio: 'ignore' });
  child.unref();
  const signal = AbortSignal.timeout(FAILS_WITHIN_MS);
  const failure = await once(child, 'exit', { signal }).then(
    ([code]) => code && `it exited with code ${code}`,
    (error: Error) => !signal.aborted && error.message,
  );
  if (failure) throw new Refusal('unavailable', `${basename(program)} did not open the file: ${failure}.`);
}
