/** The tracked state, in words. */
import type { ReactNode } from 'react';
import type { AgentView } from '../../shared/agents.ts';
import { SILENT_HOOKS, untestedVersion } from '../pane/status.ts';
import { describeTurn, inWords } from './wording.ts';

const PENDING_INPUT = { yes: 'A prompt is queued', no: 'None', unknown: 'Unknown' };
const HOOK_POSTURE = {
  ready: 'Between turns',
  active: 'In a turn',
  blocked: 'Waiting for a choice',
  unknown: 'Unknown',
};
const WORK = { pending: 'Still running', clear: 'None', unknown: 'Unknown' };
const CONFLICTS: Record<string, string> = {
  hook_active_screen_idle: 'Hooks report a turn, but the screen is idle.',
  hook_ready_screen_working: 'Hooks report no turn, but the screen shows work.',
  hook_blocked_screen_clear: 'Hooks report a request, but the screen shows no dialog.',
};

export function Facts({ agent }: { agent: AgentView }): ReactNode {
  const { surface, stability, work, last_turn, observation_channels, diagnostics } = agent.state;
  const [hooks] = observation_channels;
  const conflicts = diagnostics.hook_conflict_reasons.map((reason) => CONFLICTS[reason] ?? reason);
  const cause = !hooks || hooks.state === 'active' ? null : (hooks.detail ?? SILENT_HOOKS[hooks.state]);
  return (
    <>
      <section>
        <h3>The four facts</h3>
        <dl className="four">
          <Fact name="Activity" note={diagnostics.recovered ? 'Still for so long that it counts as ready.' : null}>
            {inWords(diagnostics.activity)}
          </Fact>
          <Fact name="Stability">{stability.stable ? 'Stable' : 'Settling'}</Fact>
          <Fact name="Pending input">{PENDING_INPUT[surface.pending_input]}</Fact>
          <Fact name="Hook posture">{HOOK_POSTURE[diagnostics.hook_turn_phase]}</Fact>
        </dl>
      </section>
      <section>
        <h3>Evidence</h3>
        <dl className="rows">
          <Fact name="Screen rule">
            <code>{diagnostics.rule}</code>
          </Fact>
          <Fact name="Hook channel" note={agent.is_agent ? cause : 'A plain shell has no hooks.'}>
            {inWords(hooks?.state ?? 'none')}
          </Fact>
          <Fact name="Conflicts">{conflicts.join(' ') || 'None'}</Fact>
          <Fact name="Background work">{WORK[work]}</Fact>
          <Fact name="Last turn">{last_turn.result === 'none' ? 'No result' : inWords(describeTurn(last_turn))}</Fact>
          {agent.version && (
            <Fact name="Version" note={untestedVersion(agent) ?? `Tested with ${agent.version.tested}.`}>
              {agent.version.found ?? 'Unknown'}
            </Fact>
          )}
        </dl>
      </section>
    </>
  );
}

function Fact({ name, note, children }: { name: string; note?: string | null; children: ReactNode }): ReactNode {
  return (
    <div>
      <dt>{name}</dt>
      <dd>
        {children}
        {note && <p className="note">{note}</p>}
      </dd>
    </div>
  );
}
