/** How a run, a step or a turn stands, as a shape and a word. */
import {
  Ban,
  Check,
  CircleDashed,
  CircleHelp,
  CirclePause,
  CircleX,
  Hand,
  LoaderCircle,
  type LucideIcon,
  Square,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { RunStep, RunTurn, RunView } from '../../shared/recipes.ts';
import type { Status } from '../pane/status.ts';

type State = (RunView | RunStep | RunTurn)['state'];

/** `status` borrows the colour of a pane in that state. */
const LOOKS: Record<State, { word: string; Shape: LucideIcon; status?: Status }> = {
  pending: { word: 'Not started', Shape: CircleDashed },
  accepted: { word: 'Queued', Shape: CircleDashed },
  submitting: { word: 'Sending', Shape: LoaderCircle, status: 'working' },
  running: { word: 'Running', Shape: LoaderCircle, status: 'working' },
  input_required: { word: 'Needs you', Shape: Hand, status: 'needs_you' },
  parked: { word: 'Parked', Shape: CirclePause, status: 'parked' },
  completed: { word: 'Done', Shape: Check },
  failed: { word: 'Failed', Shape: CircleX, status: 'failed' },
  uncertain: { word: 'Uncertain', Shape: CircleHelp, status: 'failed' },
  interrupted: { word: 'Interrupted', Shape: Square },
  canceled: { word: 'Canceled', Shape: Ban },
  taken_over: { word: 'Taken over', Shape: Ban },
  skipped: { word: 'Not run', Shape: Ban },
};

export function Mark({ state }: { state: State }): ReactNode {
  const { word, Shape, status } = LOOKS[state];
  return (
    <span className="status" data-status={status}>
      <Shape />
      {word}
    </span>
  );
}
