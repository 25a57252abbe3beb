/** Every open pane, by id, by name and by token. */
import { randomBytes } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import type { AgentSpec, ProfileView } from '../../shared/agents.ts';
import { systemClock } from '../../shared/clock.ts';
import type { AgentEvent } from '../../shared/events.ts';
import { newId } from '../../shared/ids.ts';
import type { SubmissionState, SubmissionView } from '../../shared/prompts.ts';
import { Recent } from '../../shared/recent.ts';
import { Refusal } from '../../shared/refusal.ts';
import { staleDecision } from '../admission/answer.ts';
import type { Caller } from '../admission/caller.ts';
import type { Environment } from '../providers/provider.ts';
import { PROVIDERS, providerById, providerForCommand } from '../providers/registry.ts';
import type { EventLog } from '../store/event-log.ts';
import { expandFolder, findProgram, paneEnvironment } from './environment.ts';
import { Pane } from './pane.ts';

const DEFAULT_SIZE = { cols: 100, rows: 30 };
const REMEMBERED_SUBMISSIONS = 10_000;

export interface RegistryOptions {
  readonly appRoot: string;
  readonly dataDir: string;
  readonly env: NodeJS.ProcessEnv;
  readonly gatewayUrl: string;
  readonly events: EventLog;
}

export class Registry extends EventEmitter<{ opened: [Pane]; changed: [Pane]; closed: [Pane] }> {
  readonly #options: RegistryOptions;
  readonly #environment: Promise<Environment>;
  readonly #byToken = new Map<string, Pane>();
  readonly #submissions = new Recent<string, SubmissionState>(REMEMBERED_SUBMISSIONS);
  readonly #closing = new Set<Promise<void>>();
  #shutDown = false;

  constructor(options: RegistryOptions) {
    super();
    this.setMaxListeners(0);
    this.#options = options;
    this.#environment = paneEnvironment(options.env);
  }

  list(): Pane[] {
    return [...this.#byToken.values()];
  }

  get(idOrName: string): Pane {
    const pane = this.#find(idOrName);
    if (!pane) throw new Refusal('no_such_agent', `There is no agent "${idOrName}".`);
    return pane;
  }

  withToken(token: string): Pane | undefined {
    return this.#byToken.get(token);
  }

  async profiles(): Promise<ProfileView[]> {
    const env = await this.#environment;
    return PROVIDERS.map(({ id, label, isAgent, command }) => {
      const [program = ''] = command({ env, appRoot: this.#options.appRoot });
      return { id, label, is_agent: isAgent, path: findProgram(program, env, homedir()) };
    });
  }

  async start(spec: AgentSpec): Promise<Pane> {
    const { appRoot, dataDir } = this.#options;
    const base = { ...(await this.#environment), ...spec.env };
    if (this.#shutDown) throw new Refusal('unavailable', 'Interlock is shutting down.');

    const provider = spec.profile ? providerById(spec.profile) : providerForCommand(spec.command ?? []);
    const command = spec.command ?? provider.command({ env: base, appRoot });
    const cwd = expandFolder(spec.cwd ?? '~', base);
    if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) {
      throw new Refusal('invalid_request', `There is no folder ${cwd}.`);
    }
    if (!findProgram(command[0] ?? '', base, cwd)) {
      throw new Refusal(
        'invalid_request',
        `The program "${command[0]}" was not found. Install it, or put it on the PATH.`,
      );
    }
    if (spec.name && this.#find(spec.name))
      throw new Refusal('conflict', `An agent named "${spec.name}" is already open.`);

    const [id, token] = [newId('agt'), randomBytes(24).toString('hex')];
    const name = spec.name ?? this.#freeName(provider.id);
    const pane: Pane = new Pane({
      id,
      name,
      provider,
      command,
      cwd,
      env: { ...base, ...this.#identity(base, id, token) },
      appRoot,
      runDir: join(dataDir, 'run'),
      cols: spec.cols ?? DEFAULT_SIZE.cols,
      rows: spec.rows ?? DEFAULT_SIZE.rows,
      clock: systemClock,
      report: (event) => this.#record(event, { agent: name, agent_id: id }),
      changed: () => this.#byToken.has(token) && this.emit('changed', pane),
    });
    this.#byToken.set(token, pane);
    this.emit('opened', pane);
    return pane;
  }

  async answer(decisionId: string, optionId: string, caller: Caller): Promise<void> {
    const pane = this.list().find((candidate) => candidate.decisions().some(({ id }) => id === decisionId));
    if (!pane) throw staleDecision(decisionId);
    await pane.answer(decisionId, optionId, caller);
  }

  submission(id: string): SubmissionView {
    const state = this.#submissions.get(id);
    if (!state) throw new Refusal('not_found', `There is no submission "${id}".`);
    return { id, state };
  }

  async close(idOrName: string): Promise<void> {
    const pane = this.get(idOrName);
    for (const [token, other] of this.#byToken) if (other === pane) this.#byToken.delete(token);
    const closing = pane.close().finally(() => this.#closing.delete(closing));
    this.#closing.add(closing);
    this.#record({ kind: 'agent_closed' }, { agent: pane.name, agent_id: pane.id });
    this.emit('closed', pane);
    await closing;
  }

  async shutDown(): Promise<void> {
    this.#shutDown = true;
    await Promise.all([...this.#closing, ...this.list().map(({ id }) => this.close(id))]);
  }

  #find(idOrName: string): Pane | undefined {
    return this.list().find(({ id, name }) => id === idOrName || name === idOrName);
  }

  #freeName(stem: string): string {
    let name = stem;
    for (let number = 2; this.#find(name); number++) name = `${stem}-${number}`;
    return name;
  }

  /** How a pane's programs reach Interlock, as that pane. */
  #identity({ PATH = '' }: Environment, id: string, token: string): Environment {
    return {
      INTERLOCK_URL: this.#options.gatewayUrl,
      INTERLOCK_TOKEN: token,
      INTERLOCK_AGENT: id,
      PATH: [join(this.#options.appRoot, 'bin'), PATH].join(delimiter),
    };
  }

  #record(event: AgentEvent, agent: { agent: string; agent_id: string }): void {
    if (event.kind === 'submission_changed') this.#submissions.set(event.submission_id, event.state);
    this.#options.events.record({ ...event, ...agent });
  }
}
