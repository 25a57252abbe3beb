/** The kinds of agent that one data folder can run: those built in, and those that the user declares in its `agents`. */
import { statSync } from 'node:fs';
import { basename, join, parse } from 'node:path';
import { describeMistake, type FileMistake } from '../../shared/declared.ts';
import { Refusal } from '../../shared/refusal.ts';
import { parseYaml, readSmallFile, yamlFilesIn } from '../settings/yaml.ts';
import { orElse } from '../terminal/or-else.ts';
import { Declaration } from './declared/declaration.ts';
import { type AgentFile, declaredAgent } from './declared/index.ts';
import type { Provider } from './provider.ts';
import { builtIn, PROVIDERS } from './registry.ts';
import { shell } from './shell/index.ts';

const NAME = /^[a-z][a-z0-9_-]{0,31}$/;
const LARGEST_FILE_KIB = 64;

export class Profiles {
  readonly #folder: string;
  /** By path. `stamp` changes when the file is saved. */
  #files = new Map<string, AgentFile & { readonly stamp: string }>();

  constructor(dataDir: string) {
    this.#folder = join(dataDir, 'agents');
    this.reload();
  }

  get all(): Provider[] {
    const declared = [...this.#files.values()].filter(({ declaration }) => declaration);
    return [...PROVIDERS, ...declared.map(({ id }) => this.ofRunning(id))];
  }

  /** A plain shell has no turns, so it is left out. */
  get agentIds(): string[] {
    return this.all.filter(({ isAgent }) => isAgent).map(({ id }) => id);
  }

  get mistakes(): FileMistake[] {
    return [...this.#files.values()].flatMap(({ mistakes }) => mistakes);
  }

  /** For a new start, which a mistake in the agent's file refuses. */
  byId(id: string): Provider {
    const mistakes = builtIn(id) ? [] : (this.#fileOf(id)?.mistakes ?? []);
    if (mistakes.length > 0) throw new Refusal('invalid_request', mistakes.map(describeMistake).join('\n'));
    const provider = this.all.find((candidate) => candidate.id === id);
    if (provider) return provider;
    const known = this.all.map((candidate) => candidate.id).join(', ');
    throw new Refusal('invalid_request', `There is no profile named ${JSON.stringify(id)}. The profiles are ${known}.`);
  }

  /** A profile is named after its program. Any other program is tracked as a plain shell. */
  forCommand([program = '']: readonly string[]): Provider {
    return this.all.find(({ id }) => id === basename(program)) ?? shell;
  }

  /** An agent that runs already goes on without its file, and takes no prompt until that is back. */
  ofRunning(id: string): Provider {
    const path = join(this.#folder, `${id}.yaml`);
    const gone = {
      id,
      path,
      declaration: undefined,
      mistakes: [{ file: path, line: 1, message: 'The file is gone.' }],
    };
    return builtIn(id) ?? declaredAgent(() => this.#fileOf(id) ?? gone);
  }

  /** Reads the files that have been saved since the last look, and says whether anything changed. */
  reload(): boolean {
    const before = this.#files;
    this.#files = new Map();
    for (const path of orElse(() => yamlFilesIn(this.#folder), [])) {
      const { mtimeMs, size, ino } = orElse(() => statSync(path), null) ?? {};
      const twin = this.#fileOf(parse(path).name)?.path;
      const [stamp, known] = [`${mtimeMs} ${size} ${ino} ${twin}`, before.get(path)];
      this.#files.set(path, known?.stamp === stamp ? known : { ...readAgentFile(path, known, twin), stamp });
    }
    return before.size !== this.#files.size || [...this.#files].some(([path, file]) => before.get(path) !== file);
  }

  #fileOf(id: string): AgentFile | undefined {
    return this.#files.values().find((file) => file.id === id);
  }
}

/** `twin` is another file that declares the same agent, as `a.yaml` does for `a.yml`. */
function readAgentFile(path: string, last: AgentFile | undefined, twin: string | undefined): AgentFile {
  const id = parse(path).name;
  if (twin) {
    const message = `${basename(twin)} declares "${id}" too, and is used. Remove one of the two.`;
    return { id, path, declaration: undefined, mistakes: [{ file: path, line: 1, message }] };
  }
  try {
    if (!NAME.test(id)) throw new Error('Name the file after its program, in small letters, digits, "_" and "-".');
    if (builtIn(id)) throw new Error(`"${id}" is built in. Rename the file, or set its command in the settings.`);
    const { text } = readSmallFile(path, LARGEST_FILE_KIB);
    const { value = last?.declaration, mistakes } = parseYaml(path, text, Declaration, { holds: 'agent' });
    return { id, path, declaration: value, mistakes };
  } catch (error) {
    const mistakes = [{ file: path, line: 1, message: (error as Error).message }];
    return { id, path, declaration: last?.declaration, mistakes };
  }
}
