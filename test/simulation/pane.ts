/** Interlock's side of the simulation: the real occupant, fates and queue, with memory for a disk. */
import { Fates } from '../../src/main/agents/fates.ts';
import { Occupant } from '../../src/main/agents/occupant.ts';
import { describe } from '../../src/main/decisions/offer.ts';
import { Queue } from '../../src/main/orchestration/queue/queue.ts';
import { News, Topic } from '../../src/main/store/news.ts';
import type { AgentEvent } from '../../src/shared/events.ts';
import { DEFAULT_SETTINGS } from '../../src/shared/settings.ts';

export const AUTOMATIC = { enter: '\r', clear: '\x15', interrupt: '\x07' };

const provider = {
  id: 'simulated',
  isAgent: true,
  read: (frame) => frame.reading,
  hookReader: () => (event) => [event],
  shows: (dialog, ask) => dialog.detail === ask.subject,
  keys: { submit: AUTOMATIC.enter, interrupt: AUTOMATIC.interrupt },
};

function collection() {
  const items = new Map();
  return {
    revision: 0,
    all: () => [...items.values()],
    // There is one agent.
    inGroup: () => [...items.values()],
    get: (id: string) => items.get(id),
    put(item) {
      items.set(item.id, item);
      this.revision++;
    },
    delete(id: string) {
      items.delete(id);
      this.revision++;
    },
  };
}

export function openPane(terminal, clock, listen: (event: AgentEvent) => void) {
  let exit_code = null;
  const news = new News();
  const [events, changes] = [new Topic<AgentEvent>(news), new Topic<void>(news)];
  const fates = new Fates(() => occupant.tracker.message, false);
  function report(event: AgentEvent) {
    fates.hear(event);
    listen(event);
    events.publish(event);
  }
  const occupant = new Occupant(provider, { invocation: {}, group: 1, isReachable: () => true }, terminal, {
    clock,
    timings: () => DEFAULT_SETTINGS.timings,
    mayHaveHook: () => false,
    report,
    changed: () => changes.publish(),
  });
  const { admission } = occupant;
  const agent = {
    id: 'pane',
    name: 'pane',
    isBlank: false,
    check() {},
    showQueue() {},
    state: () => occupant.state(),
    view: () => ({
      is_agent: true,
      exit_code,
      state: occupant.state(),
      usage: occupant.usage(),
      decisions: occupant.decisions.pending.map((decision) => describe(decision, agent, false)),
    }),
    addressee: { profile: provider.id, cwd: '/' },
    fateOf: (id: string) => fates.fateOf(id),
    verdict: (policy) => admission.verdict(policy),
    canResume: (id: string) => admission.canResume(id),
    prompt: (request, caller, via) => admission.submit(request, { caller, ...via }),
    resume: (caller, policy, via) => admission.resume({ caller, ...via }, policy),
    interrupt: (caller) => admission.interrupt(caller),
  };
  const store = { requests: collection(), pauses: collection(), news, transaction: (work) => work() };
  const queue = new Queue(agent, store, { clock, calendar: clock }, () => {});
  events.on((event) => queue.hear(event));
  changes.on(() => queue.wake());
  function exited() {
    exit_code = 0;
    occupant.end();
    report({ kind: 'agent_exited', exit_code });
  }
  return { occupant, queue, view: () => ({ ...agent.view(), queue: queue.view() }), exited };
}
