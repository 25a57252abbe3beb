/** Calls that reply once something has happened. To stop waiting, the caller hangs up. */
import { AgentView } from '../../../shared/agents.ts';
import { isOver, RunView } from '../../../shared/recipes.ts';
import { isFinal, TaskView, TaskWait } from '../../../shared/tasks.ts';
import { AgentCondition, TurnOutcome } from '../../../shared/waits.ts';
import type { Registry } from '../../agents/registry.ts';
import type { Recipes } from '../../orchestration/recipes/recipes.ts';
import type { Tasks } from '../../orchestration/tasks/tasks.ts';
import { agentWhen, turnOf, waitFor } from '../../orchestration/waits.ts';
import { shownTo } from '../../rights/rules.ts';
import type { EventLog } from '../../store/event-log.ts';
import { Agent, Id, using } from '../operation.ts';

const { operation } = using<{ agents: Registry; events: EventLog; recipes: Recipes; tasks: Tasks }>();

/** Two for each pane that can be open. */
const limit = { count: 512, of: 'open waits' };

export const WAITS = {
  'agents.wait': operation({
    summary: 'Wait, for as long as the caller stays, until the agent is ready, asks for a decision or exits',
    access: 'any',
    http: 'POST /v1/agents/:agent/wait',
    limit,
    input: Agent.extend({ until: AgentCondition.default('ready') }),
    output: AgentView,
    handle: async ({ agents }, { agent, until }, { caller, signal }) => {
      const left = until === 'exit' && !agents.find(agent) && agents.leftShells.get(agent);
      return shownTo(caller, left || (await agentWhen(agents, agents.get(agent), until, signal)));
    },
  }),
  'submissions.wait': operation({
    summary: "Wait, for as long as the caller stays, until a prompt's own turn is over",
    access: 'any',
    http: 'POST /v1/submissions/:id/wait',
    limit,
    input: Id,
    output: TurnOutcome,
    handle: ({ agents, events }, { id }, { signal }) => turnOf(agents, events, id, signal),
  }),
  'runs.wait': operation({
    summary: "Wait, for as long as the caller stays, until a recipe's run is over",
    access: 'any',
    http: 'POST /v1/runs/:id/wait',
    limit,
    input: Id,
    output: RunView,
    handle: ({ recipes }, { id }, { signal }) =>
      waitFor([recipes.changed.where((run) => run.id === id)], signal, () =>
        isOver(recipes.get(id)) ? recipes.get(id) : null,
      ),
  }),
  'tasks.wait': operation({
    summary: 'Wait until a task is final or needs input, or until the time-out',
    access: 'any',
    http: 'POST /v1/tasks/:id/wait',
    limit,
    input: Id.extend(TaskWait.shape),
    output: TaskView,
    handle: async ({ tasks }, { id, timeout_seconds }, { caller, signal }) => {
      const { id: ownId } = tasks.get(id, caller);
      const ofTask = tasks.changed.where((task) => task.id === ownId);
      const timeout = AbortSignal.timeout(Math.ceil(timeout_seconds * 1000));
      return waitFor([ofTask], AbortSignal.any([signal, timeout]), () => {
        const task = tasks.get(id, caller);
        return timeout.aborted || isFinal(task) || task.state === 'input_required' ? task : null;
      });
    },
  }),
};
