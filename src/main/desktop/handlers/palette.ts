/** The palette's memory, and the prompts that it sends. */
import type { Manner, Receipt } from '../../../shared/palette.ts';
import { PromptRequest } from '../../../shared/prompts.ts';
import { Refusal } from '../../../shared/refusal.ts';
import { describeFailure, describeSubmission } from '../../../shared/wording.ts';
import type { Services } from '../../orchestration/services.ts';
import { WINDOW } from '../../rights/caller.ts';
import { type Bounds, Latest } from '../latest.ts';
import { Outbox } from '../outbox.ts';
import type { HandlersOf } from '../requests.ts';

/** The page loads both lists whole, and one prompt can be a megabyte. */
const HISTORY: Bounds = { entries: 200, characters: 2_000_000 };
const RECENT: Bounds = { entries: 30, characters: 10_000 };

export function paletteHandlers(services: Services): HandlersOf<'palette'> {
  const outbox = new Outbox(services.store, (...parcel) => deliver(services, ...parcel));
  const history = new Latest(services.store, 'prompt_history', HISTORY);
  const recent = new Latest(services.store, 'palette_recent', RECENT);
  return {
    'palette.recall': async () => ({ draft: await outbox.draft(), history: history.list(), recent: recent.list() }),
    'palette.used': ({ item }) => recent.add(item),
    'palette.keep': (draft) => outbox.keep(draft),
    'palette.shelve': ({ text }) => history.add(text),
    'palette.send': ({ draft, manner }) => {
      history.add(draft.text);
      return outbox.send(draft, manner);
    },
  };
}

async function deliver({ agents, queues }: Services, agent: string, prompt: string, manner: Manner): Promise<Receipt> {
  const name = agents.list().find(({ id }) => id === agent)?.name ?? agent;
  try {
    if (manner === 'queue') {
      queues.of(agent).add({ kind: 'submit_prompt', prompt, source: 'queue', caller: WINDOW });
      return { agent, outcome: 'queued', message: `Queued for ${name}.` };
    }
    const { state } = await agents.get(agent).prompt(PromptRequest.parse({ prompt, admission_policy: manner }), WINDOW);
    return { agent, outcome: state === 'confirmed' ? 'sent' : 'unconfirmed', message: describeSubmission(state, name) };
  } catch (error) {
    const pasted = error instanceof Refusal && error.details.paste_delivered;
    return { agent, outcome: pasted ? 'parked' : 'refused', message: describeFailure(error, name) };
  }
}
