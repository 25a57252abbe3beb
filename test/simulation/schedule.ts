/** Plays one random schedule of callers, user keys and agent behaviour, and says which promises were broken. */
import { WINDOW } from '../../src/main/rights/caller.ts';
import type { Clock } from '../../src/shared/clock.ts';
import { AdmissionPolicy } from '../../src/shared/prompts.ts';
import { Refusal } from '../../src/shared/refusal.ts';
import { SimulatedAgent, USER } from './agent.ts';
import { brokenPromises, type Sent } from './oracle.ts';

const STEPS = 30;
/** Long enough for every stall to end, and for every wait that follows from it. */
const AFTERMATH_MS = 60_000;
const SENDER = { caller: WINDOW, source: 'direct' } as const;

/** A seeded source of whole numbers from 0 to `most` (mulberry32). */
function numbers(seed: number) {
  let state = seed;
  return (most: number) => {
    state = (state + 0x6d2b79f5) | 0;
    let bits = Math.imul(state ^ (state >>> 15), state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) % (most + 1);
  };
}

export async function play(seed: number) {
  const upTo = numbers(seed);
  const pick = <T>(choices: readonly T[]) => choices[upTo(choices.length - 1)];
  const agent = new SimulatedAgent(upTo);
  const { world, core, own, violations } = agent;
  const { occupant, queue } = agent.pane;
  const { admission } = occupant;
  const prompts = new Map<string, Sent>();

  const unlessRefused = (error: unknown) => {
    if (!(error instanceof Refusal)) violations.push(`threw ${error.stack}`);
  };

  function note(outcome: Sent['outcome']) {
    const [text, sent] = [`prompt ${prompts.size}.`, { outcome, submissions: [] }];
    prompts.set(text, sent);
    return [text, sent] as const;
  }

  const submit = admission.submit.bind(admission);
  admission.submit = (request, sender) =>
    submit(request, {
      ...sender,
      pasted(id) {
        prompts.get(request.prompt).submissions.push(id);
        sender.pasted?.(id);
      },
    });

  async function prompt() {
    const [text, sent] = note('unanswered');
    const requestedAt = world.now();
    try {
      const request = {
        prompt: text,
        admission_policy: pick(AdmissionPolicy.options),
        submit_delay_ms: pick([0, 0, 300, 2000]),
      };
      sent.outcome = (await admission.submit(request, SENDER)).state;
    } catch (error) {
      unlessRefused(error);
      sent.outcome = error.details?.paste_delivered ? 'pasted' : 'refused';
    }
    const wasStalled = core.stalledUntil > requestedAt;
    if (world.now() - requestedAt > 5000 && !wasStalled) violations.push(`the reply to "${text}" took over 5 s`);
  }

  function answerCard() {
    const [decision] = occupant.decisions.pending;
    if (decision) admission.answer(decision.id, { option_id: 'allow' }, WINDOW).catch(unlessRefused);
  }

  function stallCore() {
    core.stall(upTo(pick([100, 1000, 6000])));
    if (upTo(1)) world.after(upTo(50), () => agent.askDuringStall());
  }

  const enqueue = (kind: string, text = '') => queue.add({ kind, prompt: text, source: 'queue', caller: WINDOW });

  function raceQueueWithUser() {
    enqueue('submit_prompt', note('queued')[0]);
    core.after(upTo(10), () => agent.type(pick([USER.enter, USER.clear])));
  }

  /** Callers and the user's keys wait while Interlock is stalled, and the agent does nothing while it is frozen. */
  const actions: [weight: number, where: Clock, act: () => unknown][] = [
    [7, core, prompt],
    [4, core, () => enqueue('submit_prompt', note('queued')[0])],
    [1, core, raceQueueWithUser],
    [1, core, () => queue.setPaused(false)],
    [2, core, () => admission.resume(SENDER, pick([undefined, 'always'])).catch(unlessRefused)],
    [2, core, () => admission.discard(WINDOW).catch(unlessRefused)],
    [1, core, () => enqueue('interrupt')],
    [1, core, () => admission.sendKeys([pick([USER.enter, USER.clear])], WINDOW).catch(unlessRefused)],
    [6, core, answerCard],
    [3, core, () => agent.type(pick([...Object.values(USER), USER.clear]))],
    [3, own, () => agent.call(upTo(3) > 0)],
    [1, own, () => [agent.call(upTo(1) > 0), agent.call(true)]],
    [1, own, () => agent.askWithoutFence()],
    [8, own, () => agent.stop(upTo(3) === 0)],
    [2, own, () => agent.paint({ torn: upTo(1) > 0 })],
    [1, own, () => Object.assign(agent, { swallowsEnter: true })],
    [1, own, () => Object.assign(agent, { chokeMs: upTo(6000) })],
    [1, own, () => upTo(4) === 0 && agent.exit()],
    [2, world, stallCore],
    [2, world, () => own.stall(upTo(pick([300, 3000, 12_000])))],
  ];
  const weighted = actions.flatMap(([weight, where, act]) => Array(weight).fill(() => where.after(0, act)));

  await world.pass(1100);
  for (let step = 0; step < STEPS; step++) {
    pick(weighted)();
    await world.pass(upTo(pick([0, 20, 300, 2500])));
  }
  await world.pass(AFTERMATH_MS);

  const outcomes = [...prompts.values()].map(({ outcome }) => outcome);
  return {
    violations: brokenPromises(agent, prompts),
    outcomes: [...outcomes, ...queue.requests.map(({ state }) => `request ${state}`)],
    agent,
  };
}
