import { Activity, type LucideIcon, Play, Trash2, X } from 'lucide-react';
import type { AgentView } from '../../shared/agents.ts';
import { type Action, type Actions, onPane } from '../app/actions.ts';
import { toggleInspector } from '../inspector/open.ts';
import { discardParked, resumeParked } from './actions.ts';
import { closeAgent } from './closing.ts';

export const PANE_ACTIONS = {
  inspect: onPane(Activity, ({ id }) => toggleInspector(id)),
  resume: onParked(Play, resumeParked),
  discard: onParked(Trash2, discardParked),
  close: onPane(X, closeAgent),
} satisfies Actions;

function onParked(icon: LucideIcon, run: (active: AgentView) => void): Action {
  return { icon, action: ({ active }) => (active?.state.parked_submission ? () => run(active) : undefined) };
}
