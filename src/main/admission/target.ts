import type { Clock } from '../../shared/clock.ts';
import type { AgentEvent } from '../../shared/events.ts';
import type { Timings } from '../../shared/settings.ts';
import type { Decisions } from '../decisions/decisions.ts';
import type { Keys, Provider } from '../providers/provider.ts';
import type { Frame } from '../terminal/frame.ts';
import type { Look } from '../terminal/processes.ts';
import type { Writer } from '../terminal/writer.ts';
import type { Tracker } from '../tracking/tracker.ts';
import type { Fence } from './fence.ts';
import type { Lock } from './lock.ts';

/** A program's terminal, as the kernel has it at the moment of asking. */
export interface Line {
  readonly writer: Writer;
  /** The last frame shows all the output that has been read. */
  readonly settled: boolean;
  /** Reads the terminal dry, and says whether the last frame and the hooks heard so far are all that has arrived. */
  isCurrent(): boolean;
  /** The program has read every byte that it was sent. A frozen one has not. */
  hasReadInput(): boolean;
  /** The terminal hands over whole lines, which no agent asks of it. */
  isInLineMode(): boolean;
  /** Notes the processes that read the keyboard now, and gives a way to ask whether they all still do. */
  watchReaders(): () => boolean;
  /** Has the program draw its whole screen again. */
  redraw(): void;
  foregroundGroup(look: Look): number | null;
}

/** The program that automatic keys are meant for, and all that is known about it. */
export interface Target {
  readonly provider: Provider;
  readonly tracker: Tracker;
  readonly decisions: Decisions;
  readonly fence: Fence;
  readonly lock: Lock;
  readonly clock: Clock;
  readonly timings: Timings;
  readonly line: Line;
  /** The last frame, for a screen that no rule reads. */
  readonly frame: Pick<Frame, 'lines' | 'cursor' | 'bracketedPaste'>;
  /** How many frames have been read. */
  readonly frames: number;
  /** How often the user has typed, and when the program read the last key. That is Infinity until it has. */
  readonly keystrokes: number;
  readonly typedAt: number;
  /** How many keys send-keys has pressed. Like the user's, any of them may have edited or sent a prompt. */
  sentKeys: number;
  /** The agent's keys, as the user's settings have them now. */
  keys(): Keys;
  /** The process group that the keyboard goes to; null if the program has ended, or something else has the keyboard. */
  foreground(look?: Look): number | null;
  report(event: AgentEvent): void;
  /** Brings everything up to date after a change that admission made. Not for use inside a step. */
  refresh(): void;
}
