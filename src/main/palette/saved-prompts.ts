/** Saved prompts: the text files in the data folder's `prompts`, and in a project's `.interlock/prompts`. */
import { isUtf8 } from 'node:buffer';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, parse, sep } from 'node:path';
import { newId } from '../../shared/ids.ts';
import { Refusal } from '../../shared/refusal.ts';
import type { PromptOrigin, PromptToSave, SavedPrompt, SavedPromptList } from '../../shared/saved-prompts.ts';
import { checked } from '../admission/hygiene.ts';
import { upwardsFrom } from '../providers/agent-files.ts';

const IN_PROJECT = join('.interlock', 'prompts');
const MAX_FILE_BYTES = 256 * 1024;
const MAX_FILES = 200;
/** Overrides of direction, and tag characters outside a flag. A model reads what these hide from a person. */
const CONCEALING = /[\u202A-\u202E]|(?<![\u{1F3F4}\u{E0000}-\u{E007F}])[\u{E0000}-\u{E007F}]|[\u{E0000}-\u{E007F}]{8}/u;

export class SavedPrompts {
  readonly #users: string;

  constructor(dataDir: string) {
    this.#users = join(dataDir, 'prompts');
  }

  /** Read afresh at each look. A bad file costs no other. */
  list(cwd: string): SavedPromptList {
    const list: SavedPromptList = { prompts: [], errors: [] };
    const attempt = (file: string, work: () => void): void => {
      try {
        work();
      } catch (error) {
        list.errors.push({ file, message: (error as Error).message });
      }
    };
    for (const origin of ['user', 'project'] as const) {
      const folder = this.#folderOf(origin, cwd);
      attempt(folder, () => {
        const files = promptFilesIn(folder);
        for (const file of files.slice(0, MAX_FILES)) attempt(file, () => list.prompts.push(read(file, origin)));
        if (files.length > MAX_FILES) throw new Error(`Only the first ${MAX_FILES} prompts are listed.`);
      });
    }
    return list;
  }

  save({ name, text: written, origin, cwd, replace }: PromptToSave): SavedPrompt {
    const text = checked(written).trimEnd();
    if (Buffer.byteLength(text) >= MAX_FILE_BYTES) throw new Refusal('too_large', 'A saved prompt is at most 256 KiB.');
    if (origin === 'project' && !existsSync(cwd)) throw new Refusal('not_found', `There is no folder ${cwd}.`);
    const folder = this.#folderOf(origin, cwd);
    try {
      const taken = promptFilesIn(folder).find((file) => nameOf(file).toLowerCase() === name.normalize().toLowerCase());
      if (taken && !replace) throw new Refusal('conflict', `A prompt named "${nameOf(taken)}" is already saved there.`);
      const file = taken ?? join(folder, `${name}.md`);
      // The user's own prompt may be a link into their dotfiles, and stays one.
      write(origin === 'user' && existsSync(file) ? realpathSync(file) : file, `${text}\n`, origin);
      return { name: nameOf(file), origin, file, text };
    } catch (error) {
      if (error instanceof Refusal) throw error;
      throw new Refusal('unavailable', `The prompt was not saved: ${(error as Error).message}`);
    }
  }

  /** A project's is the nearest, up to the top of its repository. */
  #folderOf(origin: PromptOrigin, cwd: string): string {
    if (origin === 'user') return this.#users;
    const isTop = (folder: string): boolean => [IN_PROJECT, '.git'].some((mark) => existsSync(join(folder, mark)));
    return join(upwardsFrom(cwd).find(isTop) ?? cwd, IN_PROJECT);
  }
}

function promptFilesIn(folder: string): string[] {
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => /^[^.].*\.(?:md|txt)$/i.test(name)) : [];
  return names.sort((a, b) => a.localeCompare(b)).map((name) => join(folder, name));
}

function nameOf(file: string): string {
  return parse(file).name.normalize();
}

function read(file: string, origin: PromptOrigin): SavedPrompt {
  if (origin === 'project') requireInProject(file, dirname(file));
  const stats = statSync(file);
  if (!stats.isFile() || stats.size > MAX_FILE_BYTES) throw new Error('A saved prompt is a file of at most 256 KiB.');
  const bytes = readFileSync(file);
  if (!isUtf8(bytes)) throw new Error('It is not UTF-8 text. Save it again as UTF-8.');
  const text = checked(bytes.toString()).trimEnd();
  const concealed = origin === 'project' ? text.search(CONCEALING) : -1;
  if (concealed >= 0) {
    throw new Error(`Line ${text.slice(0, concealed).split('\n').length} has characters that hide or reorder text.`);
  }
  return { name: nameOf(file), origin, file, text };
}

/** The earlier text stays whole if the disk is full. */
function write(file: string, text: string, origin: PromptOrigin): void {
  const folder = dirname(file);
  if (origin === 'project') requireInProject(upwardsFrom(folder).find(existsSync) ?? folder, folder);
  mkdirSync(folder, { recursive: true, mode: origin === 'user' ? 0o700 : 0o777 });
  const temporary = join(folder, `.${newId('new')}`);
  try {
    writeFileSync(temporary, text, { mode: origin === 'user' ? 0o600 : 0o666, flush: true });
    renameSync(temporary, file);
  } finally {
    rmSync(temporary, { force: true });
  }
}

/** A cloned repository could link to one of the user's own files, such as a key. */
function requireInProject(path: string, promptsFolder: string): void {
  const project = realpathSync(dirname(dirname(promptsFolder)));
  if (!join(realpathSync(path), sep).startsWith(join(project, sep)))
    throw new Error('A link leads out of the project.');
}
