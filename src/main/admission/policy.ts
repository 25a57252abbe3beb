/** Every reason to refuse a prompt, in the order of checking. Pure. */
import type { AdmissionPolicy, ErrorCode, RefusalDetails, Verdict } from '../../shared/prompts.ts';
import { Refusal } from '../../shared/refusal.ts';
import type { BusyReason, TrackedState } from '../../shared/state.ts';
import { type Reading, UNRECOGNISED } from '../providers/reading.ts';

export interface Situation {
  readonly state: TrackedState;
  readonly reading: Reading;
  readonly isAgent: boolean;
  readonly inForeground: boolean;
  readonly bracketedPaste: boolean;
  /** The submit key could choose nothing in a dialog. */
  readonly submitIsHarmless: boolean;
  /** Another submission is on its way in. */
  readonly inFlight: boolean;
  /** Part of a prompt has gone in, and does not show as a draft yet. */
  readonly hasCutPaste: boolean;
  readonly decisionId: string | null;
  /** Whose text is in the composer. Any that the submission did not put there itself is a draft. */
  readonly text: 'none' | 'own' | 'draft';
  /** The operator may use `always` on a shell, or on a screen that no rule knows. */
  readonly byOperator: boolean;
}

export interface Objection {
  readonly code: ErrorCode;
  readonly fact: string;
  readonly explanation: string;
  readonly reason?: BusyReason;
}

export const GONE = objection(
  'unavailable',
  'foreground=false',
  'The agent has exited, or is no longer in the foreground.',
);
export const HANDING_OVER = objection(
  'unavailable',
  'core.handing_over=true',
  'Interlock is handing its panes to another core. Try again in a moment.',
);
export const IN_FLIGHT = objection('not_ready', 'submission.in_flight=true', 'Another prompt is being submitted.');
export const DRAFT = busy('draft', 'surface.editing_input=yes', 'The composer holds a draft.');
export const CUT_PASTE = busy(
  'draft',
  'paste.cut_short=true',
  'The agent got only part of an earlier prompt. Clear that in its terminal.',
);
export const USER_INPUT = busy('user_input', 'user_input=true', 'Somebody is typing in the pane.');
export const PASTE_NOT_SEEN = busy('paste_not_seen', 'paste.seen=false', 'The composer does not show the pasted text.');
export const DEADLINE = busy('deadline', 'fence.settled=false', 'No safe moment came in time.');
export const CALL_OPEN = busy(
  'deadline',
  'fence.settled=false',
  'A tool call has neither asked nor started yet, so its dialog could still be on its way.',
);
export const NOT_READING = busy('deadline', 'input.read=false', 'The agent is not reading its input.');

export function objections(policy: AdmissionPolicy, situation: Situation): Objection[] {
  if (!situation.inForeground) return [GONE];
  const conditional = policy !== 'always';
  return [
    ...(policy === 'ready_only' ? notReady(situation) : []),
    ...(conditional && situation.inFlight ? [IN_FLIGHT] : []),
    ...(conditional ? pendingInput(situation) : []),
    ...(conditional ? hookGates(policy, situation) : []),
    ...dialogs(situation),
    ...menus(situation),
    ...(situation.hasCutPaste ? [CUT_PASTE] : []),
    ...composerFaults(policy, situation),
    ...unfenced(situation),
  ];
}

/** A decision or a dialog, which a key could answer. No policy, and no kind of automatic key, gets past these. */
export function dialogs({ decisionId, reading }: Pick<Situation, 'decisionId' | 'reading'>): Objection[] {
  if (decisionId !== null)
    return [busy('decision_pending', 'decision.pending=true', 'The agent is waiting for your decision.')];
  if (reading.dialog || reading.activity === 'blocked')
    return [busy('dialog', 'screen.dialog=true', 'A dialog is open.')];
  return [];
}

/** A picker or an overlay that a rule knows. An open completion list belongs to the composer, and is neither. */
export function menus(screen: Pick<Situation, 'isAgent' | 'reading'>): Objection[] {
  const { activity, composer, rule } = screen.reading;
  const open = !isUnreadableScreen(screen) && activity === 'unknown' && (composer?.route ?? 'agent') === 'agent';
  return open ? [busy('dialog', `diagnostics.rule='${rule}'`, 'A menu or an overlay is open.')] : [];
}

/** With no fence, an agent at work can open a tool's dialog under any key. */
export function unfenced({
  state,
  reading,
  submitIsHarmless,
}: Pick<Situation, 'state' | 'reading' | 'submitIsHarmless'>): Objection[] {
  const { fenced, activity, recovered } = state.diagnostics;
  const works = (activity === 'working' && !recovered) || (activity === 'idle' && reading.background);
  if (fenced || !works || submitIsHarmless) return [];
  return [
    busy('no_fence', 'diagnostics.fenced=false', 'The agent is at work, with no hooks to hold its dialogs back.'),
  ];
}

/** A plain shell, or a screen that no rule knows. It has no composer to watch, so only the operator can vouch for it. */
export function isUnreadableScreen({ isAgent, reading }: Pick<Situation, 'isAgent' | 'reading'>): boolean {
  return !isAgent || reading.rule === UNRECOGNISED.rule;
}

export function verdictOf(found: Objection[], state: TrackedState): Verdict {
  return {
    outcome: found.length > 0 ? 'refuse' : state.turn.phase === 'active' ? 'queue_in_agent' : 'send',
    error_code: found[0]?.code ?? null,
    reasons: distinct(found).map(({ fact, explanation }) => ({ fact, explanation })),
  };
}

/** The first objection gives the code; all of them give the words. */
export function refusalOf(found: [Objection, ...Objection[]], details: RefusalDetails): Refusal {
  const [{ code, reason }] = found;
  const listed = distinct(found);
  const pending = found.find((candidate) => candidate.reason === 'decision_pending');
  const message = pending?.explanation ?? [...new Set(listed.map(({ explanation }) => explanation))].join(' ');
  const interlock: RefusalDetails =
    code === 'AGENT_BUSY' ? { stage: 'before_paste', paste_delivered: false, reason } : {};
  return new Refusal(
    code,
    message,
    { ...interlock, ...details },
    listed.map(({ fact }) => fact),
  );
}

function notReady({ state: { surface, stability, turn }, text, reading }: Situation): Objection[] {
  // A slash command of our own opens its completion list, and waits under it for the resume.
  if (text === 'own' && reading.composer?.route === 'completion' && turn.phase !== 'active') return [];
  const explanation = {
    ready: '',
    active: 'The agent is working.',
    blocked: 'The agent is waiting for a choice.',
    unknown: 'The screen does not show the agent ready for a prompt.',
  }[turn.phase];
  return [
    ...when(
      surface.ready_posture !== 'yes',
      'not_ready',
      `surface.ready_posture=${surface.ready_posture}`,
      explanation,
    ),
    ...when(!stability.stable, 'not_ready', 'stability.stable=false', 'The screen is still settling.'),
  ];
}

function pendingInput({ state: { surface }, text }: Situation): Objection[] {
  const fact = `surface.pending_input=${surface.pending_input}`;
  return [
    ...when(surface.pending_input === 'yes', 'pending_input', fact, 'The agent already has a prompt waiting.'),
    ...when(surface.pending_input === 'unknown', 'pending_input_unknown', fact, "The agent's queue cannot be seen."),
    ...when(text === 'draft', 'draft_present', DRAFT.fact, DRAFT.explanation),
  ];
}

function hookGates(policy: AdmissionPolicy, { state }: Situation): Objection[] {
  if (state.observation_channels[0]?.state !== 'active') return [];
  const { phase } = state.turn;
  const fact = `hook.turn_phase='${phase}'`;
  return [
    ...when(phase === 'active' && policy === 'ready_only', 'not_ready', fact, 'The agent is working.'),
    ...when(phase === 'blocked', 'not_ready', fact, 'The agent is waiting for a choice.'),
    ...when(phase === 'blocked', 'not_ready', 'hook.blocked=true', 'The agent is waiting for a choice.'),
  ];
}

function composerFaults(policy: AdmissionPolicy, situation: Situation): Objection[] {
  const { reading, text, bracketedPaste, byOperator } = situation;
  const rule = `diagnostics.rule='${reading.rule}'`;
  const found: Objection[] = text === 'draft' ? [DRAFT] : [];
  const route = reading.composer?.route;
  if (isUnreadableScreen(situation)) {
    const explanation = situation.isAgent ? 'No rule knows this screen.' : 'This is a plain shell.';
    if (policy !== 'always' || !byOperator) found.push(busy('no_composer', rule, explanation));
  } else if (route === 'elsewhere') {
    found.push(busy('no_composer', rule, 'The composer would not send a prompt to the agent.'));
  } else if (!route && reading.activity !== 'blocked' && reading.activity !== 'unknown') {
    found.push(busy('no_composer', rule, 'The composer is not in view.'));
  }
  if (!bracketedPaste)
    found.push(busy('no_composer', 'bracketed_paste=false', 'The program does not take pastes as text.'));
  return found;
}

function distinct(found: Objection[]): Objection[] {
  return found.filter(({ fact }, index) => found.findIndex((other) => other.fact === fact) === index);
}

function when(failing: boolean, code: ErrorCode, fact: string, explanation: string): Objection[] {
  return failing ? [objection(code, fact, explanation)] : [];
}

function objection(code: ErrorCode, fact: string, explanation: string): Objection {
  return { code, fact, explanation };
}

function busy(reason: BusyReason, fact: string, explanation: string): Objection {
  return { code: 'AGENT_BUSY', fact, explanation, reason };
}
