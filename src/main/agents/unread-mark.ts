/** A file that has a pane's shell throw away unread input before its next prompt, as it would run it as commands. */
import { rmSync, writeFileSync } from 'node:fs';
import type { AgentEvent } from '../../shared/events.ts';

export class UnreadMark {
  readonly #file: string;
  #confirmed: string | null = null;

  constructor(file: string) {
    this.#file = file;
  }

  /** Comes before every automatic write to a typed agent. False if it failed, and then nothing may be written. */
  leave(): boolean {
    try {
      writeFileSync(this.#file, '');
      return true;
    } catch {
      return false;
    }
  }

  /** An attempt that ends confirmed was read to its last byte, so the keys that the user types ahead can be kept. */
  hear(event: AgentEvent): void {
    if (event.kind === 'submission_changed' && event.state === 'confirmed') this.#confirmed = event.submission_id;
    if (event.kind === 'control_prompt_submitted' && event.submission_id === this.#confirmed) {
      rmSync(this.#file, { force: true });
    }
  }
}
