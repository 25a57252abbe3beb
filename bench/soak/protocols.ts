/** Three ways to submit a prompt. The two without a fence exist only here, to be measured against. */
import { setTimeout as pause } from 'node:timers/promises';
import { PASTE_END, PASTE_START } from '../../src/main/admission/hygiene.ts';
import type { Pane } from '../../src/main/agents/pane.ts';
import { GATEWAY } from '../../src/main/rights/caller.ts';
import { Refusal } from '../../src/shared/refusal.ts';

const PASTE_TO_ENTER_MS = 300;

/** Says whether it reports the prompt as sent. Where it reports that it does not know yet, it gives the id to ask about. */
export type Protocol = (pane: Pane, prompt: string, trial: number) => Promise<boolean | string>;

export const PROTOCOLS = {
  /** Every other trial keeps the others' 300 ms gap, which gives a dialog the most room. */
  async interlock(pane, prompt, trial) {
    const submit_delay_ms = trial % 2 === 0 ? PASTE_TO_ENTER_MS : 0;
    try {
      const { id, state } = await pane.prompt({ prompt, admission_policy: 'if_no_pending', submit_delay_ms }, GATEWAY);
      return state === 'confirmed' || id;
    } catch (error) {
      if (error instanceof Refusal) return false;
      throw error;
    }
  },
  plain: (pane, prompt) => pasteAndEnter(pane, prompt, () => true),
  recheck: (pane, prompt) => pasteAndEnter(pane, prompt, () => pane.state().turn.phase !== 'blocked'),
} satisfies Record<string, Protocol>;

async function pasteAndEnter(pane: Pane, prompt: string, isClear: () => boolean): Promise<boolean> {
  if (!isClear()) return false;
  pane.terminal.type(PASTE_START + prompt + PASTE_END);
  await pause(PASTE_TO_ENTER_MS);
  if (!isClear()) return false;
  pane.terminal.type('\r');
  return true;
}
