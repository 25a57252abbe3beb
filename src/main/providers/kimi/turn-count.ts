/**
 * Works out whose turn an ending belongs to. Kimi's sub-agents and `/btw` side questions end their turns with the same
 * hooks as the main agent, and name no agent. In doubt an ending is not the main agent's, and the screen decides.
 */
export class TurnCount {
  #mainIsOpen = false;
  /** The main agent's latest turn number. Every other agent counts its own turns, from 0. */
  #mainTurn = -1;
  /** Set from a prompt until its turn's number is heard. */
  #prompt: { readonly overlaps: boolean } | null = null;
  #subagents = 0;
  /** Two hooks announce each sub-agent, in either order. This is how far one kind is ahead of the other. */
  #announcements = 0;
  #sideQuestions = 0;
  /** Endings put down to a sub-agent that may have been the main agent's. */
  #doubted = 0;
  /** A turn ended before we heard it start: Kimi does not wait for its TurnStarted hook. */
  #endedEarly = false;

  /** Whether a hook that names no agent may be another's than the main agent's. */
  get isShared(): boolean {
    return this.#subagents + this.#doubted + this.#sideQuestions > 0;
  }

  prompted(): void {
    this.#prompt = { overlaps: this.#mainIsOpen };
    this.#mainIsOpen = true;
    this.#endedEarly = false;
  }

  promptedTurnStarted(turn: number | null): void {
    const prompt = this.#prompt;
    this.#prompt = null;
    if (prompt && this.#mainIsOpen && turn !== null && turn <= this.#mainTurn) {
      this.#sideQuestions++;
      this.#mainIsOpen = prompt.overlaps;
    } else {
      this.#mainTurnStarted(turn, prompt?.overlaps ?? false);
    }
  }

  /** Whether the turn still runs. */
  unpromptedTurnStarted(turn: number | null): boolean {
    if (turn !== null && turn <= this.#mainTurn) return false;
    this.#mainTurnStarted(turn, this.#mainIsOpen);
    this.#mainIsOpen = !this.#endedEarly;
    this.#endedEarly = false;
    return this.#mainIsOpen;
  }

  subagentStarted(announcedBy: 'SubagentStart' | 'TurnStarted'): void {
    const step = announcedBy === 'SubagentStart' ? 1 : -1;
    if (this.#announcements * step >= 0) this.#subagents++;
    this.#announcements += step;
  }

  subagentReported(): void {
    this.#doubted = Math.max(0, this.#doubted - 1);
  }

  /** Whose ending this is taken to be. Only an interruption says which turn it ends. */
  ended(turn: number | null): 'main' | 'other' | 'superseded' {
    if (this.#sideQuestions > 0) {
      // A side question's prompt looks like the main agent's, so on its own it has to end like one too.
      return --this.#sideQuestions === 0 && !this.#mainIsOpen ? 'main' : 'other';
    }
    if (this.#subagents > 0) {
      this.#subagents--;
      if (this.#mainIsOpen) this.#doubted++;
      return 'other';
    }
    if (turn !== null && turn < this.#mainTurn + (this.#prompt?.overlaps ? 1 : 0)) return 'superseded';
    this.#endedEarly = !this.#mainIsOpen;
    this.#mainIsOpen = false;
    this.#doubted = 0;
    return 'main';
  }

  #mainTurnStarted(turn: number | null, overlaps: boolean): void {
    this.#mainTurn = Math.max(this.#mainTurn, turn ?? -1);
    // The main agent's last turn is over after all, so the sub-agent that we took its ending for still runs.
    if (overlaps && this.#doubted > 0) {
      this.#doubted--;
      this.#subagents++;
    }
  }
}
