/** Who is in a pane: the program that it was opened with, or an agent that the user typed into that shell. */
import { Alarm } from '../../shared/clock.ts';
import type { AgentEvent } from '../../shared/events.ts';
import { newId } from '../../shared/ids.ts';
import { Refusal } from '../../shared/refusal.ts';
import type { Line } from '../admission/target.ts';
import type { Invocation, Launch, Provider } from '../providers/provider.ts';
import { providerForCommand } from '../providers/registry.ts';
import type { Frame } from '../terminal/frame.ts';
import { folderOf, groupOf, isRunning, type Look } from '../terminal/processes.ts';
import type { Terminal } from '../terminal/terminal.ts';
import { type LaunchRequest, prepareLaunch } from './launch.ts';
import { Occupant, type OccupantOptions } from './occupant.ts';
import { UnreadMark } from './shell-integration.ts';

/** Only the shell is told when its child ends. Its next prompt gives that away; failing one, we look this often. */
const LOOK_EVERY_MS = 500;

/** A command that the user typed, from the process that is about to become it. */
export interface TypedCommand extends Invocation {
  readonly pid: number;
}

export interface OccupancyOptions
  extends LaunchRequest,
    Pick<OccupantOptions, 'clock' | 'timings' | 'report' | 'changed'> {
  /** Whether a hook from this pane may have arrived that it has not heard yet. */
  mayHaveHook(): boolean;
}

/** One run of a typed agent. */
interface Guest extends TypedCommand {
  readonly run: string;
  readonly occupant: Occupant;
  /** The writer's gate for this run's automatic input. */
  gate(): boolean;
  finish(): void;
}

export class Occupancy {
  readonly #options: OccupancyOptions;
  readonly #terminal: Terminal;
  readonly #unreadMark: UnreadMark | null;
  readonly #host: Occupant;
  readonly #look: Alarm;
  /** All but the last are suspended, and it may be too. */
  #guests: Guest[] = [];
  /** An agent has been here since the user last entered a line, and callers may believe that it still is. */
  #reserved = false;
  #hostCwd: string;

  constructor(options: OccupancyOptions, terminal: Terminal, unreadMark: string | undefined) {
    const { provider, clock, cwd } = options;
    this.#options = options;
    this.#terminal = terminal;
    this.#unreadMark = unreadMark ? new UnreadMark(unreadMark) : null;
    this.#hostCwd = cwd;
    this.#host = this.#occupy(provider, options, provider.isAgent ? terminal.pid : null, () => !this.#reserved);
    this.#look = new Alarm(clock, () => this.#review());
  }

  get current(): Occupant {
    return this.#guests.at(-1)?.occupant ?? this.#host;
  }

  get cwd(): string {
    return this.#guests.at(-1)?.cwd ?? this.#hostCwd;
  }

  /** Adds what the user can do about it to a refusal that a typed agent's absence caused. */
  explain(error: unknown): unknown {
    if (!(error instanceof Refusal) || error.code !== 'unavailable' || !this.#reserved) return error;
    const advice =
      this.#guests.length > 0
        ? 'If it is suspended, `fg` brings it back.'
        : 'Its shell takes no prompts until somebody enters a line there.';
    return new Refusal(error.code, `${error.message} ${advice}`, error.details, error.facts);
  }

  /** What the user typed to start the agent that is here now, if it was started that way. */
  get typedCommand(): TypedCommand | null {
    return this.#guests.at(-1) ?? null;
  }

  get agentPids(): number[] {
    const typed = this.#guests.map(({ pid }) => pid);
    return this.#host.provider.isAgent ? [this.#terminal.pid] : typed;
  }

  /** The occupant that a hook naming this run is for. A run that is over has none. */
  ofRun(run: string): Occupant | undefined {
    return this.#guests.find((guest) => guest.run === run)?.occupant;
  }

  see(frame: Frame): void {
    this.#review();
    if (!this.#host.provider.isAgent) this.#hostCwd = folderOf(this.#terminal.pid) ?? this.#hostCwd;
    this.current.see(frame);
  }

  /** Keys that merely trail an agent's exit, such as one Ctrl+C too many, do not free the shell. */
  typed(data: string | Uint8Array): void {
    if (this.#guests.length === 0 && /[\r\n]/.test(Buffer.from(data).toString())) this.#reserved = false;
    this.current.typed();
  }

  /** Tracks the agent from now on, and says how to start it. */
  adopt({ pid, command, cwd, env }: TypedCommand): Launch {
    const { report, env: paneEnv } = this.#options;
    const unreadMark = this.#unreadMark;
    const provider = providerForCommand(command);
    const group = groupOf(pid);
    this.#review();
    if (!unreadMark) throw new Refusal('conflict', 'This pane does not run an interactive shell.');
    // The command is stored, and run again after a restart. Our wrapper sends only the agent's name.
    if (command[0] !== provider.id || !provider.converses?.(command))
      throw new Refusal('conflict', 'This command starts no interactive agent.');
    if (group === null || group !== this.#terminal.foregroundGroup()) {
      throw new Refusal('conflict', `Process ${pid} is not in the foreground of this pane.`);
    }
    if (this.#guests.some(hasKeyboard)) throw new Refusal('conflict', 'An agent is already running in this pane.');

    const run = newId('run');
    const { INTERLOCK_URL = '', INTERLOCK_TOKEN = '' } = paneEnv;
    const identity = { INTERLOCK_URL, INTERLOCK_TOKEN };
    const launch = prepareLaunch({ ...this.#options, provider, command, cwd, env: { ...env, ...identity } }, run);
    const occupant = this.#occupy(provider, { command, cwd, env }, group, (look) => isRunning(pid, look));
    const gate = (): boolean => unreadMark.leave() && occupant.foreground() !== null;
    this.#guests.push({ run, pid, command, cwd, env, occupant, gate, finish: launch.finish });
    this.#reserved = true;
    this.#terminal.screen.forgetSignals();
    report({ kind: 'agent_adopted', profile: provider.id, cwd });
    if (launch.silenced) occupant.tracker.channel.become(launch.silenced.state, launch.silenced.detail);
    this.#handOver();
    return { command: launch.command, env: { ...identity, ...launch.env } };
  }

  /** The pane's own program is gone, or about to be. */
  end(): void {
    this.#look.clear();
    for (const { occupant } of this.#guests) occupant.end();
    this.#host.end();
  }

  /** Clears away what the typed agents' runs needed, once their processes have ended. */
  finish(): void {
    for (const guest of this.#guests) guest.finish();
  }

  #occupy(
    provider: Provider,
    invocation: Invocation,
    group: number | null,
    reachable: (look: Look) => boolean,
  ): Occupant {
    const { clock, timings, changed, mayHaveHook } = this.#options;
    const report = (event: AgentEvent): void => {
      this.#unreadMark?.hear(event);
      this.#options.report(event);
    };
    const terminal = this.#terminal;
    const line: Line = {
      writer: terminal.writer,
      get settled(): boolean {
        return terminal.settled;
      },
      isCurrent: () => terminal.isCurrent() && !mayHaveHook(),
      hasReadInput: () => terminal.hasReadInput(),
      isInLineMode: () => terminal.isInLineMode(),
      redraw: () => terminal.redraw(),
      watchReaders: () => terminal.watchReaders(),
      foregroundGroup: (look) => (reachable(look) ? terminal.foregroundGroup(look) : null),
    };
    const remappedKeys: OccupantOptions['remappedKeys'] = () => provider.remappedKeys?.(invocation);
    return new Occupant({ provider, line, invocation, group, clock, timings, remappedKeys, report, changed });
  }

  /** Lets go of the agents that have exited, and follows `fg` from one to another. */
  #review(): void {
    if (this.#guests.length === 0) return;
    const before = this.current;
    const gone = this.#guests.filter(({ pid }) => !isRunning(pid, 'glance'));
    const living = this.#guests.filter((guest) => !gone.includes(guest));
    this.#guests = living.sort((a, b) => Number(hasKeyboard(a)) - Number(hasKeyboard(b)));
    for (const { occupant, finish } of gone) {
      occupant.end();
      finish();
      this.#options.report({ kind: 'agent_left', profile: occupant.provider.id });
    }
    if (this.current === before) this.#lookAgain();
    else this.#handOver();
  }

  #handOver(): void {
    this.#terminal.writer.gate = this.#guests.at(-1)?.gate ?? null;
    this.#lookAgain();
    this.current.see(this.#terminal.screen.frame());
  }

  #lookAgain(): void {
    if (this.#guests.length > 0) this.#look.set(this.#options.clock.now() + LOOK_EVERY_MS);
  }
}

function hasKeyboard({ occupant }: Guest): boolean {
  return occupant.foreground('glance') !== null;
}
