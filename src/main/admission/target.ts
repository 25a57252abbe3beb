import type { Clock } from '../../shared/clock.ts';
import type { AgentEvent } from '../../shared/events.ts';
import type { Timings } from '../../shared/settings.ts';
import type { Decisions } from '../decisions/decisions.ts';
import type { Provider } from '../providers/provider.ts';
import type { Look } from '../terminal/processes.ts';
import type { Writer } from '../terminal/writer.ts';
import type { Tracker } from '../tracking/tracker.ts';
import type { Fence } from './fence.ts';
import type { Lock } from './lock.ts';

/** The program that automatic keys are meant for, and all that is known about it. */
export interface Target {
  readonly provider: Provider;
  readonly tracker: Tracker;
  readonly decisions: Decisions;
  readonly fence: Fence;
  readonly lock: Lock;
  readonly clock: Clock;
  readonly timings: Timings;
  readonly writer: Writer;
  /** The tracker's reading shows all the output there has been. */
  readonly settled: boolean;
  readonly bracketedPaste: boolean;
  /** How many frames have been read. */
  readonly frames: number;
  /** How often the user has typed, and when the last key went to the program. */
  readonly keystrokes: number;
  readonly typedAt: number;
  /** The process group that the keyboard goes to; null if the program has ended, or something else has the keyboard. */
  foreground(look?: Look): number | null;
  report(event: AgentEvent): void;
  /** Brings everything up to date after a change that admission made. Not for use inside a step. */
  refresh(): void;
}
