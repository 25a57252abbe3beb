/** A project's `.interlock/worktree.yaml`, read afresh at each look, and which content of it the operator has approved. */
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parseDocument, visit } from 'yaml';
import { z } from 'zod';
import { Refusal, validated } from '../../../shared/refusal.ts';
import type { ProjectCommands } from '../../../shared/worktrees.ts';
import { readSmallFile } from '../../settings/yaml.ts';
import type { Collection } from '../../store/collection.ts';
import type { Store } from '../../store/store.ts';

/** More than anybody would read before approving it. */
const MAX_FILE_KIB = 64;

const Command = z
  .union([z.string(), z.array(z.string())], 'expected a command, or a list of commands')
  .default('')
  .transform((written) => [written].flat().join('\n').trim() || null);
const Commands = z.strictObject({ setup: Command, check: Command, teardown: Command });

/** `id` is the user's checkout. Its git folder would not do, since an agent can add a checkout of its own to that. */
const Approval = z.object({ id: z.string(), digest: z.string() });

interface Project {
  readonly repository: string;
  readonly path: string;
}

export class ProjectFiles {
  readonly #approvals: Collection<z.infer<typeof Approval>>;

  constructor(store: Store) {
    this.#approvals = store.collection('command_approvals', Approval);
  }

  /** The file is the one in the user's checkout, so an agent cannot change how its own work is checked. */
  commandsOf({ repository, path }: Project): ProjectCommands | null {
    const file = join(existsSync(repository) ? repository : path, '.interlock', 'worktree.yaml');
    if (!existsSync(file)) return null;
    try {
      const { bytes, text } = readSmallFile(file, MAX_FILE_KIB);
      const digest = createHash('sha256').update(bytes).digest('hex');
      const needs_approval = this.#approvals.get(repository)?.digest !== digest;
      return { file, digest, needs_approval, error: null, ...commandsIn(text) };
    } catch (error) {
      const [cause] = (error as Error).message.split(/:?\n/);
      return { file, digest: '', needs_approval: false, error: `${file}: ${cause}`, ...Commands.parse({}) };
    }
  }

  approve(project: Project, digest: string): void {
    const commands = this.commandsOf(project);
    if (commands?.digest !== digest) {
      throw new Refusal('conflict', "The project's commands have changed since you saw them. Read them again.");
    }
    this.#approvals.put({ id: project.repository, digest });
  }
}

function commandsIn(source: string): z.infer<typeof Commands> {
  // YAML counts a lone CR as a line end, and the `yaml` package does not.
  const text = source.replace(/\r\n?/g, '\n');
  // Under this schema every value is text, so that `check: true` is the command of that name.
  const document = parseDocument(text, { schema: 'failsafe' });
  if (document.errors[0]) throw document.errors[0];
  visit(document, {
    Scalar(_key, { tag }): void {
      // It would be dropped, and `! grep TODO` would pass just where it should fail.
      if (tag) throw new Error('YAML gives "!" a meaning of its own. Put a command that starts with it in quotes.');
    },
  });
  return validated(Commands, document.toJS() || {});
}
