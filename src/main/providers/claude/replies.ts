/**
 * The answers that Claude Code's permission hook can carry. Each option is made together with its reply, so that it
 * grants what it says. Claude's own suggestions are read and rebuilt, never passed back: for a mere `touch`, they
 * include letting all edits through.
 */
import { statSync } from 'node:fs';
import { z } from 'zod';
import type { DecisionOption } from '../../../shared/decisions.ts';
import { orElse } from '../../terminal/or-else.ts';
import type { Answer } from '../answer.ts';
import { FOR_SESSION, formOf } from '../asks.ts';
import type { Ask, HookReply } from '../hook-event.ts';
import type { ToolCall } from '../hook-payload.ts';
import { ALLOW_EDITS, commandsInWords, EDITS_GRANT, evenUnsandboxed, SAVED_IN_PROJECT } from './wording.ts';

const Rule = z.object({ toolName: z.string(), ruleContent: z.string().optional() });
type Rule = z.infer<typeof Rule>;

export const Suggestions = z
  .array(
    z.object({
      type: z.string(),
      behavior: z.string().optional(),
      destination: z.string().optional(),
      mode: z.string().optional(),
      rules: z.array(Rule).default([]),
    }),
  )
  .catch([]);

type Request = ToolCall & { readonly permission_suggestions: z.infer<typeof Suggestions> };

/** An option that allows, and what it changes in Claude's permissions. */
interface Approval {
  readonly option: DecisionOption;
  readonly updates: readonly object[];
}

/** A rule reads these as patterns or escapes, and so could match more than the one command or file. */
const PATTERN_IN_COMMAND = /[*\\]/;
const PLAIN_PATH = /^(?:\/[\p{L}\p{N}_.@+, -]*[\p{L}\p{N}_])+$/u;
const UNTIL_EXIT = 'until Claude Code exits';

/** A question as a form. `PreToolUse` and `PermissionRequest` must both describe it so, to be one decision. */
export function withForm(ask: Ask, { tool_input }: ToolCall): Ask {
  return { ...ask, questions: formOf(tool_input) };
}

/** The main agent's request with all that its hook can answer, and the reply for each answer. */
export function answerable(ask: Ask, request: Request): { ask: Ask; reply: HookReply | null } {
  if (ask.kind === 'question') {
    const form = withForm(ask, request);
    return { ask: form, reply: form.questions?.length ? (answer) => formReply(form, request, answer) : null };
  }
  const isPlan = ask.kind === 'plan';
  // With no plan, Claude asks something else: whether to leave plan mode.
  if (isPlan && ask.detail === '') return { ask, reply: null };
  const approvals = isPlan ? PLAN_APPROVALS : permissionApprovals(ask, request);
  const deny = { id: 'deny', label: isPlan ? 'Send back' : 'Deny', takes_message: true };
  const reply: HookReply = (answer) => {
    if (answer.kind !== 'option') return null;
    if (answer.id === 'deny') return replyOf({ behavior: 'deny', message: denial(isPlan, answer.message) });
    const updates = approvals.find(({ option }) => option.id === answer.id)?.updates;
    if (!updates) return null;
    return replyOf({
      behavior: 'allow',
      // Claude ignores a plan's approval that does not give the input back.
      ...(isPlan && { updatedInput: request.tool_input }),
      ...(updates.length > 0 && { updatedPermissions: updates }),
    });
  };
  return { ask: { ...ask, options: [...approvals.map(({ option }) => option), deny] }, reply };
}

const PLAN_APPROVALS: readonly Approval[] = [
  {
    option: { id: 'allow', label: 'Approve', grants: 'Work on this plan in manual mode, where each edit asks' },
    updates: [setMode('default')],
  },
  {
    option: { id: 'allow_edits', label: 'Approve, and accept edits', grants: `Work on this plan. ${EDITS_GRANT}` },
    updates: [setMode('acceptEdits')],
  },
];

function permissionApprovals(ask: Ask, request: Request): Approval[] {
  const once = { option: { id: 'allow', label: 'Allow', grants: 'This request only' }, updates: [] };
  const suggestions = request.permission_suggestions;
  // With no suggestion, Claude's own dialog offers no rule either, as for a command that leaves the sandbox.
  if (suggestions.length === 0) return [once];
  const approvals: Approval[] = [once];
  if (ask.change && suggestions.every(({ mode }) => mode === 'acceptEdits')) {
    approvals.push({ option: ALLOW_EDITS, updates: [setMode('acceptEdits')] });
  }
  const lasting = suggestions
    .filter(({ type, behavior }) => type === 'addRules' && behavior === 'allow')
    .flatMap(({ destination, rules }) => (destination === 'localSettings' ? rules : []));
  const session = sessionRules(ask, request, lasting);
  if (session) {
    const option = { ...FOR_SESSION, grants: `${session.covers}, ${UNTIL_EXIT}` };
    approvals.push({ option, updates: [addRules(session.rules, 'session')] });
  }
  if (lasting.length > 0) {
    const option = { id: 'allow_always', label: 'Always allow', grants: `${inWords(lasting)}. ${SAVED_IN_PROJECT}` };
    approvals.push({ option, updates: [addRules(lasting, 'localSettings')] });
  }
  return approvals;
}

/** The narrowest rules that cover the request, or null where there are none that are sure to be narrow. */
function sessionRules(
  { path, subject, change }: Ask,
  { tool_name: tool }: ToolCall,
  suggested: readonly Rule[],
): { rules: readonly Rule[]; covers: string } | null {
  if (tool === 'Bash') {
    if (PATTERN_IN_COMMAND.test(subject) || subject.trim() === '') return null;
    return { rules: [{ toolName: tool, ruleContent: subject }], covers: evenUnsandboxed('This exact command') };
  }
  if (path === undefined) return suggested.length > 0 ? { rules: suggested, covers: inWords(suggested) } : null;
  // A rule for a folder would cover all that is in it.
  if (!PLAIN_PATH.test(path) || orElse(() => statSync(path).isDirectory(), false)) return null;
  // In a rule, an absolute path starts with two slashes.
  const rules = [{ toolName: change ? 'Edit' : 'Read', ruleContent: `/${path}` }];
  return { rules, covers: change ? 'Any change to this one file' : 'Reading this one file' };
}

function inWords(rules: readonly Rule[]): string {
  const patterns = rules.flatMap(({ toolName, ruleContent }) => (toolName === 'Bash' && ruleContent) || []);
  return patterns.length === rules.length ? commandsInWords(patterns) : rules.map(ruleInWords).join('. ');
}

function ruleInWords({ toolName: tool, ruleContent: content }: Rule): string {
  if (!content) return `Any use of ${tool}`;
  if (tool === 'WebFetch' && content.startsWith('domain:')) return `Any page of ${content.slice('domain:'.length)}`;
  return `Any use of ${tool} that matches “${content}”`;
}

function formReply({ questions = [] }: Ask, { tool_input }: ToolCall, answer: Answer): object | null {
  const parts = answer.kind === 'form' ? answer.parts : [{ chosen: [Number(answer.id) - 1], text: null }];
  const answers = questions.map(({ text: asked, options }, index) => {
    const { chosen = [], text = null } = parts[index] ?? {};
    return [asked, [...chosen.flatMap((place) => options[place]?.label ?? []), ...(text ? [text] : [])].join(', ')];
  });
  if (answers.some(([, said]) => said === '')) return null;
  return replyOf({ behavior: 'allow', updatedInput: { ...tool_input, answers: Object.fromEntries(answers) } });
}

function denial(isPlan: boolean, message: string | null): string {
  const refusal = isPlan ? 'The user did not approve this plan.' : 'The user denied this request.';
  return message === null ? refusal : `${refusal} They said: ${message}`;
}

function setMode(mode: string): object {
  return { type: 'setMode', mode, destination: 'session' };
}

function addRules(rules: readonly Rule[], destination: string): object {
  return { type: 'addRules', rules, behavior: 'allow', destination };
}

function replyOf(decision: object): object {
  return { hookSpecificOutput: { hookEventName: 'PermissionRequest', decision } };
}
