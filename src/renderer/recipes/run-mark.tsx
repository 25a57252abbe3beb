/** How a run, a step or a turn stands, as a shape and a word. */
import { Ban, Check, CircleDashed, CircleHelp, CirclePause, CircleX, Hand, LoaderCircle, Square } from 'lucide-react';
import type { ReactNode } from 'react';
import type { RunStep, RunTurn, RunView } from '../../shared/recipes.ts';
import { type Look, Mark } from '../controls/mark.tsx';

type State = (RunView | RunStep | RunTurn)['state'];

const LOOKS: Record<State, Look> = {
  pending: { word: 'Not started', Shape: CircleDashed },
  accepted: { word: 'Queued', Shape: CircleDashed },
  submitting: { word: 'Sending', Shape: LoaderCircle, tone: 'working' },
  running: { word: 'Running', Shape: LoaderCircle, tone: 'working' },
  input_required: { word: 'Needs you', Shape: Hand, tone: 'attention' },
  parked: { word: 'Parked', Shape: CirclePause, tone: 'attention' },
  completed: { word: 'Done', Shape: Check, tone: 'good' },
  failed: { word: 'Failed', Shape: CircleX, tone: 'bad' },
  uncertain: { word: 'Uncertain', Shape: CircleHelp, tone: 'bad' },
  interrupted: { word: 'Interrupted', Shape: Square },
  canceled: { word: 'Canceled', Shape: Ban },
  taken_over: { word: 'Taken over', Shape: Ban },
  skipped: { word: 'Not run', Shape: Ban },
};

export function RunMark({ state }: { state: State }): ReactNode {
  return <Mark {...LOOKS[state]} />;
}
