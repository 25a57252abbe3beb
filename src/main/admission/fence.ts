/**
 * An agent waits for its pre-tool hook before it can draw that tool's dialog. While the fence is up those replies are
 * held, so no such dialog can open under an automatic key. `tracking/calls.ts` follows the calls that got past earlier.
 */
export class Fence {
  readonly #raisedBy = new Set<symbol>();
  readonly #held: (() => void)[] = [];

  /** The fence stays up until everybody who raised it has called what this gives. */
  raise(): () => void {
    const raising = Symbol();
    this.#raisedBy.add(raising);
    return () => {
      this.#raisedBy.delete(raising);
      if (this.#raisedBy.size === 0) this.open();
    };
  }

  /** Lets a hook return that a dialog may be waiting behind: at once, or when the fence comes down. */
  pass(reply: () => void): void {
    if (this.#raisedBy.size > 0) this.#held.push(reply);
    else reply();
  }

  /** Lets every held hook go, whoever wants the fence up. */
  open(): void {
    this.#raisedBy.clear();
    for (const reply of this.#held.splice(0)) reply();
  }
}
