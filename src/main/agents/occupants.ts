/** Who is in a pane: the program that it was opened with, or an agent that the user typed into that shell. */
import { Alarm } from '../../shared/clock.ts';
import { newId } from '../../shared/ids.ts';
import { Refusal } from '../../shared/refusal.ts';
import type { GuardedTerminal } from '../admission/admission.ts';
import type { Profiles } from '../providers/profiles.ts';
import type { Invocation, Launch } from '../providers/provider.ts';
import type { Memory } from '../store/memory.ts';
import type { Frame } from '../terminal/frame.ts';
import { folderOf, groupOf, isRunning } from '../terminal/processes.ts';
import { agentIn } from './foreground-agent.ts';
import { finishLaunch, type LaunchRequest, prepareLaunch } from './launch.ts';
import { Occupant, type PaneServices } from './occupant.ts';
import type { DrainFlag } from './shell-integration.ts';

/** Only the shell is told when a typed agent exits. Its next prompt makes us look; failing that, we look this often. */
const REVIEW_EVERY_MS = 500;
/** While a shell pane prints, this is how often we look for an agent that was started past our wrappers. */
const SEARCH_EVERY_MS = 250;

/** A command that the user typed into a pane's shell. `pid` is our wrapper's, which is about to become that command. */
export interface TypedCommand extends Invocation {
  readonly pid: number;
}

interface TypedLaunch extends TypedCommand {
  readonly profile: string;
  readonly group: number;
  /** Its hooks name this, so that a late one is not taken for the next agent's. */
  readonly launchId: string;
  /** Null for an agent that was found already running, and so has no hooks. */
  readonly scratch: string | null;
}

/** The pane's own program, if that is a shell for the user to type into. */
export interface TypedInto {
  /** Set if it was started with our scripts. Only then can an agent be given hooks. */
  readonly drainFlag: DrainFlag | undefined;
}

/** An agent that the user typed into the pane's shell. */
interface TypedAgent extends TypedLaunch {
  readonly occupant: Occupant;
}

export class Occupants {
  readonly #terminal: GuardedTerminal;
  readonly #services: PaneServices;
  readonly #profiles: Profiles;
  /** How the pane's own program was launched, and that program. */
  readonly #ownLaunch: LaunchRequest;
  readonly #own: Occupant;
  readonly #shell: TypedInto | null;
  readonly #memory: Memory;
  readonly #nextReview: Alarm;
  readonly #nextSearch: Alarm;
  #searchedAt = -Infinity;
  /** The last is the current one. All the others are suspended, and it may be too. */
  #typedAgents: TypedAgent[] = [];
  /** An agent has been here since the user last entered a line, so a caller's prompt may be meant for that agent. */
  #shellIsOffLimits = false;
  #ownCwd: string;

  constructor(
    ownLaunch: LaunchRequest,
    profiles: Profiles,
    shell: TypedInto | null,
    terminal: GuardedTerminal,
    services: PaneServices,
    memory: Memory,
  ) {
    const { provider, cwd } = ownLaunch;
    this.#ownLaunch = ownLaunch;
    this.#profiles = profiles;
    this.#shell = shell;
    this.#terminal = terminal;
    this.#services = services;
    this.#memory = memory;
    this.#ownCwd = cwd;
    const group = provider.isAgent ? terminal.pid : null;
    const isReachable = (): boolean => !this.#shellIsOffLimits;
    this.#own = new Occupant(
      provider,
      { invocation: ownLaunch, group, isReachable },
      terminal,
      services,
      memory.part('own'),
    );
    const kept = memory.keep('occupants', () => ({
      typed: this.#typedAgents.map(({ occupant: _, ...launch }): TypedLaunch => launch),
      shellIsOffLimits: this.#shellIsOffLimits,
      ownCwd: this.#ownCwd,
    }));
    this.#typedAgents = kept.typed.map((launch) => this.#track(launch));
    [this.#shellIsOffLimits, this.#ownCwd] = [kept.shellIsOffLimits, kept.ownCwd];
    this.#nextReview = new Alarm(services.clock, () => this.#review());
    this.#nextSearch = new Alarm(services.clock, () => this.#search());
  }

  get current(): Occupant {
    return this.#typedAgents.at(-1)?.occupant ?? this.#own;
  }

  get all(): Occupant[] {
    return [this.#own, ...this.#typedAgents.map(({ occupant }) => occupant)];
  }

  get cwd(): string {
    return this.#typedAgents.at(-1)?.cwd ?? this.#ownCwd;
  }

  /** Adds what the user can do about it to a refusal that a typed agent's absence caused. */
  withAdvice(error: unknown): unknown {
    if (!(error instanceof Refusal) || error.code !== 'unavailable' || !this.#shellIsOffLimits) return error;
    if (error.details.handing_over) return error;
    const advice =
      this.#typedAgents.length > 0
        ? 'If it is suspended, `fg` brings it back.'
        : 'Its shell takes no prompts until somebody enters a line there.';
    return new Refusal(error.code, `${error.message} ${advice}`, error.details, error.facts);
  }

  /** What the user typed to start the agent that is here now, if it was started that way. */
  get typedCommand(): TypedCommand | null {
    return this.#typedAgents.at(-1) ?? null;
  }

  get agentPids(): number[] {
    const typed = this.#typedAgents.map(({ pid }) => pid);
    return this.#own.provider.isAgent ? [this.#terminal.pid] : typed;
  }

  /** The occupant that a hook with this launch id is for. An agent that has exited has none. */
  ofLaunch(launchId: string): Occupant | undefined {
    return this.#typedAgents.find((agent) => agent.launchId === launchId)?.occupant;
  }

  /** Goes on from where the last core was. An agent that has exited meanwhile has left its screen to the shell. */
  carryOn(lastCore: { crashed: boolean }): void {
    const frame = this.#terminal.screen.frame();
    for (const occupant of this.all) occupant.carryOn(occupant === this.current ? frame : null, lastCore);
    this.#review();
  }

  see(frame: Frame): void {
    this.#review();
    if (!this.#own.provider.isAgent) this.#ownCwd = folderOf(this.#terminal.pid) ?? this.#ownCwd;
    this.current.see(frame);
    if (this.#shell) this.#nextSearch.set(Math.max(this.#services.clock.now(), this.#searchedAt + SEARCH_EVERY_MS));
  }

  /** Only an entered line opens the shell to prompts again, not keys that trail an agent's exit, like a spare Ctrl+C. */
  typed(data: string | Uint8Array): void {
    if (this.#typedAgents.length === 0 && /[\r\n]/.test(Buffer.from(data).toString())) this.#shellIsOffLimits = false;
    this.current.typed();
  }

  /** Tracks the agent from now on, and says how to start it. */
  adopt(typed: TypedCommand, version: string | null): Launch {
    const { pid, command, cwd, env } = typed;
    const { env: paneEnv, runDir, appRoot, getsMcpServer } = this.#ownLaunch;
    const provider = this.#profiles.forCommand(command);
    const group = groupOf(pid);
    this.#review();
    if (!this.#shell?.drainFlag) throw new Refusal('conflict', 'This pane does not run an interactive shell.');
    // The command is stored, and run again after a restart. Our wrapper sends only the agent's name.
    if (command[0] !== provider.id || !provider.isInteractive?.(command))
      throw new Refusal('conflict', 'This command starts no interactive agent.');
    if (group === null || group !== this.#terminal.foregroundGroup()) {
      throw new Refusal('conflict', `Process ${pid} is not in the foreground of this pane.`);
    }
    if (this.#typedAgents.some(hasKeyboard)) throw new Refusal('conflict', 'An agent is already running in this pane.');

    const launchId = newId('launch');
    const { INTERLOCK_URL = '', INTERLOCK_TOKEN = '' } = paneEnv;
    const identity = { INTERLOCK_URL, INTERLOCK_TOKEN };
    const request = { provider, command, cwd, env: { ...env, ...identity }, runDir, appRoot, getsMcpServer, version };
    const launch = prepareLaunch(request, launchId);
    this.#terminal.screen.forgetSignals();
    this.#welcome({ ...typed, profile: provider.id, group, launchId, scratch: launch.scratch }, launch.silenced);
    return { command: launch.command, env: { ...identity, ...launch.env } };
  }

  /** The pane's own program is gone, or about to be. */
  end(): void {
    this.#nextReview.clear();
    this.#nextSearch.clear();
    for (const { occupant } of this.#typedAgents) occupant.end();
    this.#own.end();
  }

  /** Removes the typed agents' private files, once their processes have ended. */
  cleanUp(): void {
    for (const { scratch } of this.#typedAgents) if (scratch) finishLaunch(scratch);
  }

  /** Tracks by its screen an agent that has the keyboard and did not ask to be tracked. */
  #search(): void {
    this.#searchedAt = this.#services.clock.now();
    const group = this.#terminal.foregroundGroup();
    // An agent in a conversation takes its keys one by one. Builds and most other commands are passed over here.
    if (group === null || this.#terminal.isInLineMode() || this.#typedAgents.some(hasKeyboard)) return;
    const found = agentIn(group, this.#terminal.running?.ptsName ?? '', this.#profiles.all);
    if (!found) return;

    const { provider, pid, command, env } = found;
    const cwd = folderOf(pid) ?? this.#ownCwd;
    const launch = { pid, command, env, cwd, group, profile: provider.id, launchId: newId('launch') };
    const detail =
      provider.declared?.lacks ??
      `Interlock can only watch the screen of this ${provider.label}, as it was not started by its name in the pane’s ` +
        `own shell. Prompts wait until it is idle, and it cannot be put on hold. To change that, start it from “Start an agent”.`;
    this.#welcome({ ...launch, scratch: null }, { state: 'screen_only', detail });
  }

  #welcome(launch: TypedLaunch, silenced: Launch['silenced']): void {
    const agent = this.#track(launch);
    this.#typedAgents.push(agent);
    this.#shellIsOffLimits = true;
    this.#services.report({ kind: 'agent_adopted', profile: launch.profile, cwd: launch.cwd });
    if (silenced) agent.occupant.tracker.channel.setState(silenced.state, silenced.detail);
    this.#showScreenToCurrent();
  }

  #track(launch: TypedLaunch): TypedAgent {
    const { profile, pid, group, launchId } = launch;
    const program = {
      invocation: launch,
      group,
      isReachable: (): boolean => isRunning(pid),
      drainFlag: this.#shell?.drainFlag,
      isTyped: true,
    };
    const memory = this.#memory.part(launchId);
    return {
      ...launch,
      occupant: new Occupant(this.#profiles.ofRunning(profile), program, this.#terminal, this.#services, memory),
    };
  }

  /** Lets go of the agents that have exited, and follows `fg` from one to another. */
  #review(): void {
    if (this.#typedAgents.length === 0) return;
    const before = this.current;
    const gone = this.#typedAgents.filter(({ pid }) => !isRunning(pid));
    const living = this.#typedAgents.filter((agent) => !gone.includes(agent));
    this.#typedAgents = living.sort((a, b) => Number(hasKeyboard(a)) - Number(hasKeyboard(b)));
    for (const { occupant, scratch, launchId } of gone) {
      occupant.end();
      if (scratch) finishLaunch(scratch);
      this.#memory.forget(launchId);
      this.#services.report({ kind: 'agent_left', profile: occupant.provider.id });
    }
    if (this.current === before) this.#scheduleReview();
    else this.#showScreenToCurrent();
  }

  #showScreenToCurrent(): void {
    this.#scheduleReview();
    this.current.see(this.#terminal.screen.frame());
  }

  #scheduleReview(): void {
    if (this.#typedAgents.length > 0) this.#nextReview.set(this.#services.clock.now() + REVIEW_EVERY_MS);
  }
}

function hasKeyboard({ occupant }: TypedAgent): boolean {
  return occupant.foreground() !== null;
}
