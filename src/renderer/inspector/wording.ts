/** The record, in plain words. */

import type { AgentEvent, EventOf } from '../../shared/events.ts';
import { failedWith } from '../../shared/exits.ts';
import type { SubmissionState } from '../../shared/prompts.ts';
import type { RequestState } from '../../shared/requests.ts';
import type { TrackedState } from '../../shared/state.ts';
import { KEY_ACTIONS, STOPPED_BECAUSE } from '../../shared/wording.ts';

export interface Description {
  text: string;
  note?: string | null;
  tone?: 'asks' | 'trouble';
}

const RESULTS = { success: 'finished', interrupted: 'interrupted', known_failure: 'failed', none: 'ended' };
const WITNESSES = {
  hook: 'reported by a hook',
  screen: 'seen on screen',
  status: 'seen in the status signal',
  cancelled_hook: 'seen from a cancelled hook',
  process: 'by its process',
  restart: 'when the agent was stopped',
  none: 'with no result',
};
const ASKS = {
  permission: 'Asked for permission',
  question: 'Asked a question',
  plan: 'Offered a plan',
  trust: 'Asked to trust the folder',
  other: 'Opened a dialog',
};
const SUBMISSIONS: Record<SubmissionState, Description> = {
  confirmed: { text: 'The agent took the prompt' },
  unconfirmed: { text: 'Enter was pressed, with no confirmation yet' },
  parked: { text: 'Prompt parked', tone: 'asks' },
  discarded: { text: 'Prompt discarded' },
  taken_over: { text: 'You took over the prompt' },
};
const REQUESTS: Record<RequestState, Description> = {
  accepted: { text: 'A request waits in the queue' },
  submitting: { text: 'The queue is sending a request' },
  parked: { text: 'The queued prompt is parked', tone: 'asks' },
  running: { text: 'The queued prompt is under way' },
  uncertain: { text: 'The queued prompt may not have arrived', tone: 'asks' },
  completed: { text: 'The queued request is done' },
  failed: { text: 'The queued request failed', tone: 'trouble' },
  canceled: { text: 'The queued request was canceled' },
  taken_over: { text: 'You took over the queued prompt' },
};
const CALLERS = new Map([
  ['window', 'the window'],
  ['gateway', 'the gateway'],
  ['interlock', 'Interlock'],
]);
const UNANSWERED = new Map([
  ['terminal', 'Settled in the terminal'],
  ['agent', 'The agent settled its own request'],
  ['nobody', 'The request ended unanswered'],
]);
const ANSWERS = new Map([
  ['allow', 'Allowed'],
  ['deny', 'Denied'],
]);

export function describeEvent(event: AgentEvent): Description {
  switch (event.kind) {
    case 'agent_started':
      return { text: `Started ${event.profile}`, note: event.cwd };
    case 'agent_adopted':
      return { text: `Started ${event.profile} from the shell`, note: event.cwd };
    case 'agent_left':
      return { text: `Back in the shell, after ${event.profile}` };
    case 'agent_exited':
      return failedWith(event.exit_code)
        ? { text: `Exited with ${event.exit_code}`, tone: 'trouble' }
        : { text: 'Exited' };
    case 'turn_started':
      return { text: `Turn started, ${WITNESSES[event.source]}` };
    case 'turn_ended':
      return {
        text: `Turn ${describeTurn(event)}`,
        note: event.detail,
        tone: event.result === 'known_failure' ? 'trouble' : undefined,
      };
    case 'hook_channel_changed':
      return { text: `Hook channel: ${spaced(event.state)}`, note: event.detail };
    case 'decision_opened':
      return { text: `${ASKS[event.decision_kind]}, ${WITNESSES[event.source]}`, note: event.title, tone: 'asks' };
    case 'decision_closed':
      return { text: describeAnswer(event) };
    case 'control_prompt_submitted':
      return { text: `Prompt from ${senderOf(event)} sent`, note: `Under ${event.admission_policy}` };
    case 'control_prompt_refused': {
      const note = `Under ${event.admission_policy}: ${event.detail}`;
      return { text: `Prompt from ${senderOf(event)} refused`, note, tone: 'trouble' };
    }
    case 'control_keys_sent':
      return { text: `${KEY_ACTIONS[event.action]} from ${nameOf(event.caller)} sent` };
    case 'control_keys_refused':
      return {
        text: `${KEY_ACTIONS[event.action]} from ${nameOf(event.caller)} refused`,
        note: event.detail,
        tone: 'trouble',
      };
    case 'submission_changed':
      if (event.reason === 'cut_short') return { text: 'Only part of the prompt was pasted', tone: 'asks' };
      return { ...SUBMISSIONS[event.state], note: event.reason && `Because ${STOPPED_BECAUSE[event.reason]}` };
    case 'submission_bound':
      return { text: 'A turn took the prompt up' };
    case 'submission_finished':
      return { text: 'The work on the prompt is over' };
    case 'request_changed':
      return { ...REQUESTS[event.state], note: event.detail };
    case 'hold_changed':
      return { text: event.held ? 'Put on hold' : 'Released' };
    case 'limit_awaited':
      return { text: 'The agent waits for a usage limit to reset', tone: 'trouble' };
    case 'hold_timed_out':
      return { text: 'A call was on hold too long, and did not run', tone: 'trouble' };
    case 'reminder_due':
      return { text: 'A reminder joined the queue' };
    case 'mail_sent':
      return { text: `Mail from ${event.from} to ${event.to}` };
    case 'recipe_step_queued':
      return { text: `The recipe ${event.recipe} queued a prompt`, note: `Step ${event.step}` };
    case 'task_changed':
      return {
        text: `Task: ${spaced(event.state)}`,
        note: event.status_reason && inWords(event.status_reason.reason),
        tone: event.state === 'input_required' ? 'asks' : event.state === 'failed' ? 'trouble' : undefined,
      };
    case 'admission_mismatch':
      return { text: 'A prompt admitted as ready showed up as pending input', tone: 'trouble' };
    default:
      return { text: inWords(event.kind) };
  }
}

export function describeTurn({ result, source, error_class }: TrackedState['last_turn']): string {
  return `${RESULTS[result]}${error_class ? ` (${spaced(error_class)})` : ''}, ${WITNESSES[source]}`;
}

/** A name from the wire, or a phrase, as the start of a sentence. */
export function inWords(name: string): string {
  return spaced(name).replace(/^./, (first) => first.toUpperCase());
}

function describeAnswer({ answered_by, option_id }: EventOf<'decision_closed'>): string {
  if (option_id === null) return UNANSWERED.get(answered_by) ?? `Settled by ${nameOf(answered_by)}`;
  return `${ANSWERS.get(option_id) ?? `Option ${option_id} chosen`} from ${nameOf(answered_by)}`;
}

function senderOf({ source, caller }: EventOf<'control_prompt_submitted' | 'control_prompt_refused'>): string {
  return source === 'direct' ? nameOf(caller) : `${nameOf(caller)} (${spaced(source)})`;
}

function nameOf(caller: string): string {
  return CALLERS.get(caller) ?? caller;
}

function spaced(name: string): string {
  return name.replaceAll('_', ' ');
}
