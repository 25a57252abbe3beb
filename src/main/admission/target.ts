import type { Clock } from '../../shared/clock.ts';
import type { AgentEvent } from '../../shared/events.ts';
import type { Timings } from '../../shared/settings.ts';
import type { Decisions } from '../decisions/decisions.ts';
import type { Keys, Provider } from '../providers/provider.ts';
import type { Frame } from '../terminal/frame.ts';
import type { Terminal } from '../terminal/terminal.ts';
import type { Tracker } from '../tracking/tracker.ts';
import type { Fence } from './fence.ts';
import type { Lock } from './lock.ts';

/** Writes automatic input now, or says that it could not. Only `Admission` has one, and lends it to each action. */
export type AutomaticWrite = (bytes: string) => boolean;

/** The program that automatic keys are meant for, and all that is known about it. It gives no way to write. */
export interface Target {
  readonly provider: Provider;
  readonly tracker: Tracker;
  readonly decisions: Decisions;
  readonly fence: Fence;
  readonly lock: Lock;
  readonly clock: Clock;
  readonly timings: Timings;
  readonly terminal: Pick<
    Terminal,
    'settled' | 'hasWrittenAll' | 'inputAdvancedAt' | 'hasReadInput' | 'isInLineMode' | 'watchReaders' | 'redraw'
  >;
  /** The last frame, for a screen that no rule reads. */
  readonly frame: Pick<Frame, 'lines' | 'cursor' | 'bracketedPaste'>;
  /** How many frames have been read. */
  readonly frames: number;
  /** How often the user has typed, and when the program read the last of those keys. `typedAt` is Infinity until it has. */
  readonly keystrokes: number;
  readonly typedAt: number;
  /** How many keys send-keys has pressed. Like the user's, any of them may have edited or sent a prompt. */
  sentKeys: number;
  /** Input that it leaves unread would go to a shell, or to whatever that runs next, as in `claude; bash`. */
  readonly needsLineByLine: boolean;
  /** The agent's keys, as the user's settings have them now. */
  keys(): Keys;
  /** The process group that the keyboard goes to; null if the program has ended, or something else has the keyboard. */
  foreground(): number | null;
  /** Reads the terminal dry, and says whether the last frame and the hooks heard so far are all that has arrived. */
  isCurrent(): boolean;
  /** Asked before each piece of an automatic write. False means that some other program could come to read it. */
  mayWrite(): boolean;
  /** Saves what the next core must know at once, and not only when the present step is over. */
  saveNow(): void;
  report(event: AgentEvent): void;
  /** Brings everything up to date after a change that admission made. Not for use inside a step. */
  refresh(): void;
}
