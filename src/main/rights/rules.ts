/**
 * Every rule on who may do what. The operator may do everything but speak for a pane. A pane must not gain, through
 * Interlock or through another agent, what it would have had to ask the user for. docs/concepts/security.md has the same in words.
 */
import { realpathSync } from 'node:fs';
import { join, sep } from 'node:path';
import type { AgentSpec, AgentView } from '../../shared/agents.ts';
import { Refusal } from '../../shared/refusal.ts';
import type { Settings } from '../../shared/settings.ts';
import { withoutShellCommand } from '../../shared/titles.ts';
import type { Provider } from '../providers/provider.ts';
import type { Caller } from './caller.ts';

/** Who may call an operation at all. The functions below add the rules that depend on what it is called on. */
export type Access = 'any' | 'operator' | 'pane';

/** Something that a caller made, such as a request or a reminder. It is `held` if the operator has paused it. */
interface Owned {
  readonly caller: Caller;
  readonly held?: boolean;
}

const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;
/** Other commands change an agent's permissions, model or login, which is not for another agent to do. */
const COMMANDS_FOR_PANES = ['/compact', '/clear', '/new'];

// Who may call

/** A web page can reach a loopback port, directly or by rebinding its own name. Its browser gives it away. */
export function requireNoBrowser(headers: Headers): void {
  if (headers.has('origin')) forbid('Requests from web pages are not accepted.');
  if (!LOOPBACK_HOST.test(headers.get('host') ?? '')) forbid('The Host header is not this machine.');
}

export function requireAccess(caller: Caller, access: Access): void {
  if (access === 'any' || access === caller.role) return;
  forbid(access === 'operator' ? 'Only the operator may do this.' : "This needs a pane's own token.");
}

/** On another machine nothing shows where a call came from, so the command line asks this before it uses `--host`. */
export function requireNoAgentBehind(ancestry: readonly number[], panes: readonly AgentView[]): void {
  const isBehind = panes.some(
    ({ is_agent, exit_code, pid }) => is_agent && exit_code === null && ancestry.includes(pid),
  );
  if (isBehind) forbid('Only the operator may reach another machine.');
}

/** For a call from the server in which this agent runs the tools of all its terminals. */
export function refuseSharedServer({ label, sharedServer }: Provider): never {
  const cause = `This call comes from the server that ${label} shares among all terminals, so nothing shows whose it is.`;
  forbid(`${cause} Start ${label} with ${sharedServer?.avoidedBy}.`);
}

// What a pane may see

/** A pane may read any screen, and so any fact that a screen shows. */
export function shownTo(caller: Caller, view: AgentView): AgentView {
  return caller.role === 'operator' ? view : withoutShellCommand(view);
}

// What a pane may change

/** The operator may change anything, and a pane what it made itself. */
export function mayChange(caller: Caller, { caller: maker }: Owned): boolean {
  return caller.role === 'operator' || (maker.role === 'pane' && maker.paneId === caller.paneId);
}

/** `what` names the thing, as in "request". */
export function requireOwner(caller: Caller, thing: Owned, what: string): void {
  if (!mayChange(caller, thing)) forbid(`That ${what} was made by somebody else.`);
}

/** What the operator has paused, a pane cannot change, even if it made it. */
export function requireNotHeld(caller: Caller, { held }: Owned): void {
  if (held && caller.role === 'pane') forbid('The operator has paused that.');
}

export function requireRightToReorder(caller: Caller, waiting: readonly Owned[]): void {
  if (waiting.every((request) => mayChange(caller, request))) return;
  forbid("Only the operator may reorder a queue that holds somebody else's requests.");
}

/** A pane lifts no pause of the operator's, and none that holds back another's request. */
export function mayResumeQueue(caller: Caller, waiting: readonly Owned[], pausedByOperator: boolean): boolean {
  return caller.role === 'operator' || (!pausedByOperator && waiting.every((request) => mayChange(caller, request)));
}

export function requireOwnInbox(caller: Caller, paneId: string): void {
  if (!actsFor(caller, paneId)) forbid("A pane's token reaches only its own inbox and notifier.");
}

export function requireRightToReport(caller: Caller, workerId: string | null): void {
  if (!actsFor(caller, workerId)) forbid("Only a task's own agent, or the operator, may report on it.");
}

export function requireRightToApprove(caller: Caller): void {
  if (caller.role === 'pane') forbid('Only the operator may approve a recipe.');
}

// What a pane may send

/** `command` is the slash command that the text begins with, if it does. */
export function requireRightToPrompt(caller: Caller, to: Provider, text: string, command: string | null): void {
  if (caller.role === 'operator') return;
  if (!to.isAgent) forbid('Only the operator may write to a plain shell.');
  if (command === null) return;
  if (!COMMANDS_FOR_PANES.includes(command)) {
    forbid(`An agent may send ${COMMANDS_FOR_PANES.join(', ')}, but not ${command}.`);
  }
  // A command cannot carry its sender's name, so words after it would reach the model as the user's.
  if (text.trim() !== command) forbid(`An agent may send ${command} only by itself, with no other text.`);
}

/** To resume or discard a parked prompt. `senderId` is the pane that sent it, or null for the operator. */
export function requireOwnParkedPrompt(caller: Caller, senderId: string | null): void {
  if (!actsFor(caller, senderId)) forbid('The parked prompt was sent by somebody else.');
}

// What a pane may start

/** A command, its flags or its environment could switch an agent's permission checks off. */
export function requireRightToChooseCommand(caller: Caller, spec: AgentSpec): void {
  if (caller.role === 'operator') return;
  if (spec.model || spec.permission_mode) forbid("Only the operator may choose an agent's model or permission mode.");
  if (!(spec.command || spec.env || spec.allow_unasked_tools)) return;
  forbid(
    "A pane's token may start an agent by profile, but not choose its command or environment, or let its tools run unasked.",
  );
}

export function requireRightToStart(caller: Caller, provider: Provider, settings: Settings): void {
  const { id, label, runsToolsUnasked, declared } = provider;
  if (caller.role === 'operator') return;
  if (declared?.panesMayStart === false)
    forbid(`A pane may start ${label} only if its file has panes_may_start: true.`);
  if (!runsToolsUnasked || settings.agents[id]?.panes_may_start) return;
  forbid(
    `${label} runs its tools without asking, so a pane may start it only if the settings have agents.${id}.panes_may_start.`,
  );
}

/**
 * A project's set-up runs outside any sandbox, and runs the project's own scripts. So a pane that chose the commit, or
 * asks from a worktree, could have code of its own run that way.
 */
export function mayHaveSetUpRun(caller: Caller, { isUsersCode }: { isUsersCode: boolean }): boolean {
  return caller.role === 'operator' || isUsersCode;
}

/** Agents read their own folder without asking, and the data folder holds the settings and everybody's mail. */
export function requireRightToFolder(caller: Caller, cwd: string, dataDir: string): void {
  if (caller.role === 'operator') return;
  const [folder, data] = [realpathSync(cwd), realpathSync(dataDir)];
  if (!(folder + sep).startsWith(data + sep) || folder.startsWith(join(data, 'worktrees', sep))) return;
  forbid("A pane may not start an agent in Interlock's data folder.");
}

function actsFor(caller: Caller, paneId: string | null): boolean {
  return caller.role === 'operator' || caller.paneId === paneId;
}

function forbid(why: string): never {
  throw new Refusal('forbidden', why);
}
