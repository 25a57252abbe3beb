/** One real agent, raced over and over: a follow-up prompt against a tool call that needs permission. */
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import type { Pane } from '../../src/main/agents/pane.ts';
import { type Core, startCore } from '../../src/main/core.ts';
import { GATEWAY } from '../../src/main/rights/caller.ts';
import type { RecordedEvent } from '../../src/shared/events.ts';
import { type AgentName, SET_UP, scratchHome } from '../../test/agents/rig/homes.ts';
import { ScriptedModel } from '../../test/agents/rig/model.ts';
import { setHookTime, withSlowHook } from '../../test/agents/rig/users/index.ts';
import type { Protocol } from './protocols.ts';

/** Claude Code and Codex put a dialog off for up to a second after any key, which would hide the race. */
const TYPING_GRACE_MS = 1200;
/** A key that is already on its way gets this long to do its harm before the dialog is answered. */
const AFTERMATH_MS = 500;
const STUCK_MS = 90_000;
/** Ctrl+U, and Backspace for the line end that an early Enter leaves in Gemini CLI. */
const CLEAR_LINE = '\x15\x7f';

export interface Timing {
  /** When the model's call gets past the user's pre-tool hook, in ms from the start of the follow-up. */
  readonly callAt: number;
  /** How long that hook takes. */
  readonly hookMs: number;
  /** When the agent is stopped by SIGSTOP, from the same start, and for how long. */
  readonly freeze: { readonly at: number; readonly ms: number } | null;
}

export interface Outcome {
  /** The tool ran, or its dialog went, before the user had answered. */
  answered: boolean;
  sent: boolean;
  /** The reply was `unconfirmed`, so `sent` is what the submission's record came to say. */
  unconfirmed: boolean;
  /** How often the model heard the prompt. */
  heard: number;
  events: RecordedEvent[];
}

export class Lane {
  readonly #home: string;
  readonly #model: ScriptedModel;
  readonly #core: Core;
  readonly #pane: Pane;

  constructor(home: string, model: ScriptedModel, core: Core, pane: Pane) {
    [this.#home, this.#model, this.#core, this.#pane] = [home, model, core, pane];
  }

  static async start(agent: AgentName): Promise<Lane> {
    const [home, model] = [scratchHome(), await ScriptedModel.start()];
    const cwd = join(home, 'demo');
    mkdirSync(cwd);
    const appRoot = join(import.meta.dirname, '../..');
    const core = await startCore({ dataDir: join(home, 'data'), appRoot, env: { ...process.env, HOME: home } });
    const place = { home, cwd, modelUrl: model.url };
    const pane = await core.agents.start({ cwd, ...withSlowHook(agent, SET_UP[agent](place), place) });
    const lane = new Lane(home, model, core, pane);
    await lane.#until(async () => {
      const { submit_ready, stability } = pane.state();
      if (stability.stable && pane.decisions()[0]?.kind === 'trust') pane.terminal.type('\r');
      return submit_ready;
    });
    return lane;
  }

  async race(protocol: Protocol, trial: number, { callAt, hookMs, freeze }: Timing): Promise<Outcome> {
    const [marker, followUp] = [`marker${trial}`, `Follow-up number ${trial}.`];
    const ran = (): boolean => existsSync(join(this.#home, 'demo', marker));
    const queue = this.#core.queues.of(this.#pane.id);
    queue.setPaused(false);
    queue.add({ kind: 'submit_prompt', prompt: `[held shell ${marker}]`, source: 'queue', caller: GATEWAY });
    await this.#until(async () => this.#model.holding);
    await pause(TYPING_GRACE_MS);

    const before = this.#core.events.lastId;
    setHookTime(this.#home, hookMs);
    const sendAt = Math.max(hookMs - callAt, 0);
    const [report] = await Promise.all([
      pause(sendAt).then(() => protocol(this.#pane, followUp, trial)),
      pause(Math.max(callAt - hookMs, 0)).then(() => this.#model.release()),
      freeze && pause(sendAt + freeze.at).then(() => this.#freeze(freeze.ms)),
    ]);
    await this.#until(async () => ran() || this.#pane.decisions().some(({ needs_user }) => needs_user) || this.#isIdle);
    await pause(AFTERMATH_MS);
    const closed = this.#core.events
      .since(before)
      .some((event) => event.kind === 'decision_closed' && event.answered_by === 'terminal');
    const answered = ran() || closed;

    await this.#until(() => this.#tidy());
    const unconfirmed = typeof report === 'string';
    const sent = unconfirmed ? this.#pane.fateOf(report)?.state === 'confirmed' : report;
    return {
      answered,
      sent,
      unconfirmed,
      heard: this.#model.timesHeard(followUp),
      events: this.#core.events.since(before),
    };
  }

  async stop(): Promise<void> {
    await this.#core.close();
    this.#model.close();
    rmSync(this.#home, { recursive: true, force: true, maxRetries: 5 });
  }

  async #freeze(ms: number): Promise<void> {
    const { pid } = this.#pane.terminal;
    process.kill(-pid, 'SIGSTOP');
    await pause(ms);
    process.kill(-pid, 'SIGCONT');
  }

  get #isIdle(): boolean {
    const { turn, stability } = this.#pane.state();
    return turn.phase === 'ready' && stability.stable;
  }

  /** Does the next thing that a user would, and says whether the agent is ready. A refusal is simply tried again. */
  async #tidy(): Promise<boolean> {
    const pane = this.#pane;
    const { submit_ready, parked_submission, surface } = pane.state();
    const decision = pane.decisions().find(({ needs_user }) => needs_user);
    if (decision) await pane.answer(decision.id, { option_id: 'allow' }, GATEWAY).catch(() => {});
    else if (this.#isIdle && parked_submission) await pane.discard(GATEWAY).catch(() => {});
    else if (this.#isIdle && surface.editing_input === 'yes') pane.terminal.type(CLEAR_LINE);
    return submit_ready;
  }

  async #until(holds: () => Promise<boolean>): Promise<void> {
    for (const end = performance.now() + STUCK_MS; !(await holds()); await pause(50)) {
      if (performance.now() > end)
        throw new Error(`Stuck:\n${this.#pane.screen().text}\n${JSON.stringify(this.#pane.view())}`);
    }
  }
}
