/** The recipe files, read afresh at each look, and which of a project's the operator has approved. */
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { dirname, join, parse } from 'node:path';
import { z } from 'zod';
import { describeMistake, type FileMistake } from '../../../shared/declared.ts';
import type { RecipeList, RecipeView } from '../../../shared/recipes.ts';
import { Refusal } from '../../../shared/refusal.ts';
import type { Profiles } from '../../providers/profiles.ts';
import { readSmallFile, yamlFilesIn } from '../../settings/yaml.ts';
import type { Collection } from '../../store/collection.ts';
import type { Store } from '../../store/store.ts';
import { parseRecipe } from './parse.ts';
import type { Recipe } from './recipe.ts';

/** A recipe's greatest size, which is more than anybody would read before approving it. */
const MAX_FILE_KIB = 256;
const KEPT_APPROVALS = 500;

/**
 * The operator's approval of a project's recipe. `id` is the file's path, and `digest` the hash of what was approved.
 */
const Approval = z.object({ id: z.string(), digest: z.string() });

export interface RecipeFile {
  readonly view: RecipeView;
  readonly recipe: Recipe;
  readonly digest: string;
}

type Origin = RecipeView['origin'];

export class Library {
  readonly #bundled: string;
  readonly #users: string;
  readonly #approvals: Collection<z.infer<typeof Approval>>;
  readonly #profiles: Profiles;

  constructor(store: Store, profiles: Profiles, appRoot: string, dataDir: string) {
    this.#profiles = profiles;
    this.#bundled = join(appRoot, 'resources', 'recipes');
    this.#users = join(dataDir, 'recipes');
    this.#approvals = store.collection('recipe_approvals', Approval);
  }

  list(cwd: string): RecipeList {
    const { files, errors } = this.#readAll(cwd);
    return { recipes: Array.from(files.values(), ({ view }) => view), errors };
  }

  get(name: string, cwd: string): RecipeFile {
    const { files, errors } = this.#readAll(cwd);
    const found = files.get(name.normalize());
    if (found) return found;
    const own = errors.filter(({ file }) => nameOf(file) === name.normalize());
    const mistakes = own.map(describeMistake);
    if (mistakes.length > 0) throw new Refusal('invalid_request', mistakes.join('\n'));
    throw new Refusal('not_found', `There is no recipe "${name}". There are: ${[...files.keys()].join(', ')}.`);
  }

  approve({ view, digest }: RecipeFile): void {
    this.#approvals.put({ id: view.file, digest });
    for (const { id } of this.#approvals.all().slice(0, -KEPT_APPROVALS)) this.#approvals.delete(id);
  }

  /** Of two good recipes with one name, the project's wins over the user's, and the user's over ours. */
  #readAll(cwd: string): { files: Map<string, RecipeFile>; errors: FileMistake[] } {
    const files = new Map<string, RecipeFile>();
    const errors: FileMistake[] = [];
    const folders: [Origin, string | null][] = [
      ['bundled', this.#bundled],
      ['user', this.#users],
      ['project', projectRecipes(cwd)],
    ];
    for (const [origin, folder] of folders) {
      if (!folder || !existsSync(folder)) continue;
      const paths = orError(folder, () => yamlFilesIn(folder));
      const results = 'errors' in paths ? [paths] : paths.map((file) => orError(file, () => this.#read(file, origin)));
      for (const result of results) {
        if ('errors' in result) errors.push(...result.errors);
        else files.set(result.view.name, result);
      }
    }
    return { files, errors };
  }

  #read(file: string, origin: Origin): RecipeFile | { errors: FileMistake[] } {
    const { bytes, text } = readSmallFile(file, MAX_FILE_KIB);
    const parsed = parseRecipe(file, text, this.#profiles.agentIds);
    if ('errors' in parsed) return parsed;

    const { recipe } = parsed;
    const digest = createHash('sha256').update(bytes).digest('hex');
    const view = {
      name: nameOf(file),
      title: recipe.title ?? nameOf(file),
      description: recipe.description,
      origin,
      file,
      inputs: Object.entries(recipe.inputs).map(([name, input]) => ({
        name,
        type: input.type,
        label: input.label ?? name,
        default: input.default ?? null,
      })),
      needs_approval: origin === 'project' && this.#approvals.get(file)?.digest !== digest,
    };
    return { view, recipe, digest };
  }
}

/** What `read` gives, or what it throws as an error in that file. */
function orError<Result>(file: string, read: () => Result): Result | { errors: FileMistake[] } {
  try {
    return read();
  } catch (error) {
    return { errors: [{ file, line: 1, message: (error as Error).message }] };
  }
}

function nameOf(file: string): string {
  return parse(file).name.normalize();
}

/** The nearest `.interlock/recipes`, here or above. */
function projectRecipes(folder: string): string | null {
  const recipes = join(folder, '.interlock', 'recipes');
  if (existsSync(recipes)) return recipes;
  return dirname(folder) === folder ? null : projectRecipes(dirname(folder));
}
