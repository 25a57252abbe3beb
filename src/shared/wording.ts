/** Words that the window and its notifications share. */
import type { ParkReason } from './state.ts';

/** Why a submission stopped, as the end of a sentence that runs "... because". */
export const STOPPED_BECAUSE: Record<ParkReason, string> = {
  decision_pending: 'the agent asked for your decision',
  dialog: 'a dialog was open',
  draft: 'there was a draft in the input box',
  no_composer: 'the input box was not on screen',
  user_input: 'you were typing in the pane',
  paste_not_seen: 'the text did not show up in the input box',
  deadline: 'no safe moment came in time',
  handed_back: 'the agent handed it back',
};
