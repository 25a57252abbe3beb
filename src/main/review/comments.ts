/** The user's comments on lines. They wait on disk, and go to the agent together, as one prompt. */
import { z } from 'zod';
import { newId } from '../../shared/ids.ts';
import { Refusal } from '../../shared/refusal.ts';
import { Comment, type NewComment } from '../../shared/review.ts';
import type { Request } from '../orchestration/queue/ledger.ts';
import type { Queues } from '../orchestration/queue/queues.ts';
import { asData } from '../orchestration/recipes/template.ts';
import type { Caller } from '../rights/caller.ts';
import type { Collection } from '../store/collection.ts';
import type { Store } from '../store/store.ts';

const MAX_COMMENTS = 500;
/** A minified file has one line. */
const LONGEST_QUOTED = 300;

/** `checkout` is the `key` of the subject that it is about. */
const Stored = z.object({ id: z.string(), checkout: z.string(), comment: Comment });

export class Comments {
  readonly #store: Store;
  readonly #stored: Collection<z.infer<typeof Stored>>;
  readonly #queues: Queues;

  constructor(store: Store, queues: Queues) {
    this.#store = store;
    this.#stored = store.collection('comments', Stored);
    this.#queues = queues;
  }

  /** In the order of the files and their lines. */
  on(checkout: string): Comment[] {
    const comments = this.#stored.all().flatMap((stored) => (stored.checkout === checkout ? stored.comment : []));
    return comments.sort((one, other) => one.path.localeCompare(other.path) || one.line - other.line);
  }

  /** With `id`, it takes the place of that comment. */
  put(checkout: string, written: NewComment, id?: string): void {
    if (id !== undefined) this.#require(checkout, id);
    else if (this.on(checkout).length >= MAX_COMMENTS) {
      throw new Refusal('conflict', `${MAX_COMMENTS} comments wait already. Send them first.`);
    }
    const comment = { ...written, code: written.code.slice(0, LONGEST_QUOTED).toWellFormed(), id: id ?? newId('note') };
    this.#stored.put({ id: comment.id, checkout, comment });
  }

  delete(checkout: string, id: string): void {
    this.#require(checkout, id);
    this.#stored.delete(id);
  }

  /** They leave the list in the same transaction as they join the queue, so none is lost or sent twice. */
  send(checkout: string, agentId: string, remark: string, caller: Caller): Request {
    const comments = this.on(checkout);
    if (comments.length === 0 && !remark) throw new Refusal('conflict', 'There is no comment to send.');
    return this.#store.transaction(() => {
      for (const { id } of comments) this.#stored.delete(id);
      const prompt = promptOf(comments, remark);
      return this.#queues.of(agentId).add({ kind: 'submit_prompt', prompt, source: 'queue', caller });
    });
  }

  #require(checkout: string, id: string): void {
    if (this.#stored.get(id)?.checkout !== checkout) throw new Refusal('not_found', `There is no comment "${id}".`);
  }
}

/** The paths and the code are an agent's writing, and only the comments are the user's. */
function promptOf(comments: readonly Comment[], remark: string): string {
  const blocks = comments.map(({ path, line, side, code, text }) => {
    const place = `${path}:${line}${side === 'old' ? ' (a line that you removed)' : ''}`;
    return [asData(`In ${place}`), ...(code.trim() ? [asData(`> ${code.trim()}`)] : []), text].join('\n');
  });
  return ['I have reviewed the changes. Please see to these comments.', ...blocks, remark].filter(Boolean).join('\n\n');
}
