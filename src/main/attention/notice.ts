/** What each native notification says. */

import type { AgentView } from '../../shared/agents.ts';
import type { Decision } from '../../shared/decisions.ts';
import type { EventOf, InterlockEvent } from '../../shared/events.ts';
import { spelt, speltLine } from '../../shared/hidden-characters.ts';
import { HOLD_TIMED_OUT } from '../../shared/hold.ts';
import type { NoticeView } from '../../shared/notices.ts';
import type { Settings } from '../../shared/settings.ts';
import { describeReset, NO_RESET_KNOWN } from '../../shared/usage.ts';
import { describeFailedTurn, describeIgnoredEnter, KEY_ACTIONS, STOPPED_BECAUSE } from '../../shared/wording.ts';

export interface Notice {
  topic: NoticeView['topic'];
  /** The id of the pane that a click leads to. */
  agent: string;
  /** A later notice with the same cause replaces this one. */
  cause: string;
  title: string;
  body: string;
  /** The pending decision that it is about, and is withdrawn with. */
  decision?: string;
  /** For a usage limit: the reset that it names, if any. */
  resetsAt?: string | null;
  /** Until this time, a look at its pane does not withdraw it. */
  keptUntil?: number;
}

export type TurnEnd = EventOf<'turn_ended'>;

/** About what a banner has room for. The whole text is in the pane. */
const EXCERPT_LENGTH = 240;
const MOST_HEADLINES = 6;

export function decisionNotice({ id, title: name }: AgentView, decision: Decision): Notice {
  const { title, detail, format } = decision;
  // A banner drops the lines that it has no room for, and may not say so.
  const lines = detail.split('\n').length;
  const heading = speltLine(title) + (format === 'command' && lines > 1 ? ` (${lines} lines)` : '');
  const body = excerpt(format === 'diff' ? heading : `${heading}\n${spelt(detail)}`);
  return { topic: 'decision', agent: id, cause: decision.id, title: `${name} needs you`, body, decision: decision.id };
}

export function holdupNotice({ id, title: name }: AgentView, reason: string): Notice {
  return { topic: 'decision', agent: id, cause: `${id} holdup`, title: `${name} needs you`, body: excerpt(reason) };
}

export function turnNotice({ id, title: name, cwd }: AgentView, end: TurnEnd, lastMessage: string | null): Notice {
  const about = { agent: id, cause: `${id} turn` };
  if (end.result === 'success') {
    return { ...about, topic: 'finished', title: `${name} finished`, body: excerpt(lastMessage || cwd) };
  }
  const body = excerpt(describeFailedTurn(end));
  return { ...about, topic: 'failed', title: `${name} failed`, body };
}

/** It stands in for the notice of the turn that the limit has stopped. */
export function limitNotice({ id, title: name, usage: { limit } }: AgentView): Notice | null {
  const about = { topic: 'failed', agent: id, cause: `${id} turn`, title: `${name} hit a usage limit` } as const;
  return limit && { ...about, body: describeReset(limit, Date.now()) ?? NO_RESET_KNOWN, resetsAt: limit.resets_at };
}

export function holdNotice({ id, title: name }: AgentView): Notice {
  return {
    topic: 'failed',
    agent: id,
    cause: `${id} hold`,
    title: `${name} was on hold too long`,
    body: HOLD_TIMED_OUT,
  };
}

/** A decision has a notice of its own, and so has a pane that is held up. */
export function taskNotice(
  { id, title: name }: AgentView,
  { state, status_reason }: EventOf<'task_changed'>,
): Notice | null {
  const about = { agent: id, cause: `${id} task` };
  if (state === 'completed') {
    return { ...about, topic: 'finished', title: `${name} completed its task`, body: 'Its summary is under Tasks.' };
  }
  if (state === 'failed') {
    return { ...about, topic: 'failed', title: `The task of ${name} failed`, body: 'The cause is under Tasks.' };
  }
  if (state !== 'input_required' || ['decision_required', 'agent_held_up'].includes(status_reason?.reason ?? ''))
    return null;
  const unsent = status_reason?.reason === 'submit_unconfirmed';
  const body = unsent ? 'Its prompt is not known to have arrived.' : 'Its turn ended without a report.';
  return { ...about, topic: 'finished', title: `The task of ${name} needs input`, body };
}

/** The pane's name always comes first, so that a program cannot pass for another pane. */
export function programNotice({ id, title: name }: AgentView, said: EventOf<'program_notified'>): Notice {
  const [title, body] = [excerpt(said.title ? `${name}: ${said.title}` : name), excerpt(said.body)];
  return { topic: 'program', agent: id, cause: JSON.stringify([id, title, body]), title, body };
}

export function refusalNotice(event: InterlockEvent): Notice | null {
  if (event.kind !== 'control_prompt_refused' && event.kind !== 'control_keys_refused') return null;
  const { decision_id, paste_delivered, enter_written, reason = 'decision_pending' } = event.details;
  const isPrompt = event.kind === 'control_prompt_refused';
  const overDecision = isPrompt && event.source === 'direct' && decision_id !== undefined;
  if (event.error_code !== 'AGENT_BUSY' && !overDecision) return null;

  const about = {
    topic: 'busy',
    agent: event.agent_id,
    cause: `${event.agent_id} ${decision_id ?? reason}`,
    // Pasted text still waits for the user once the decision is settled.
    decision: paste_delivered ? undefined : decision_id,
  } as const;
  const because = `because ${STOPPED_BECAUSE[reason]}`;
  if (!isPrompt) {
    const title = `${KEY_ACTIONS[event.action]} held back: ${event.agent} is busy`;
    return { ...about, title, body: `Interlock stopped ${because}. Nothing was pasted.` };
  }
  const title = `Prompt held back: ${event.agent} is busy`;
  if (enter_written) return { ...about, title, body: describeIgnoredEnter(event.agent) };
  return {
    ...about,
    title,
    body: paste_delivered
      ? `The text was pasted, but Enter was not pressed ${because}. Resume or discard it in ${event.agent}.`
      : `Nothing was pasted into ${event.agent}, ${because}.`,
  };
}

/** The headlines of these notices as one sentence, or null if there are none. */
export function describeNews(notices: Iterable<Notice>): string | null {
  const titles = [...new Set(Array.from(notices, ({ title }) => title))];
  const more = titles.length > MOST_HEADLINES ? [`${titles.length - MOST_HEADLINES} more`] : [];
  return titles.length > 0
    ? `${new Intl.ListFormat('en-GB').format([...titles.slice(0, MOST_HEADLINES), ...more])}.`
    : null;
}

/** That the interlock stopped something is always told. */
export function isWanted(
  { topic }: Pick<Notice, 'topic'>,
  { decisions, turns, programs }: Settings['notifications'],
): boolean {
  return { decision: decisions, finished: turns, failed: turns, program: programs, busy: true }[topic];
}

/** Linux notification daemons read a body as markup. */
export function escapeMarkup(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

/** Characters that would cut the text short or reorder it are shown as replacement marks. */
export function excerpt(text: string): string {
  const characters = Array.from(text.trim().slice(0, 2 * EXCERPT_LENGTH + 1));
  const shown = characters.slice(0, EXCERPT_LENGTH).join('') + (characters.length > EXCERPT_LENGTH ? '…' : '');
  return shown.replace(/(?![\n\t])[\p{Cc}\p{Cs}\p{Bidi_Control}]/gu, '\ufffd');
}
