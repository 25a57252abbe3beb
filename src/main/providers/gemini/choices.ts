/** The answers that Gemini CLI's dialogs offer, what each grants, and the key that picks it. */
import { ALL_EDITS, FOR_SESSION } from '../asks.ts';
import { keyOf, permissionChoices } from '../dialog.ts';
import type { Choice } from '../reading.ts';
import type { Option, Rows } from '../rows.ts';

const AUTO_EDIT = 'Switches to auto-edit mode: edits in the folder, and web fetches, go unasked';
const SAVED = 'Gemini CLI saves this in its policies/auto-saved.toml';

interface Scope {
  /** Set where the answer for this session lets every edit through, and not just the like of this request. */
  readonly isAllEdits?: true;
  readonly session: string;
  readonly always?: string;
}

/** `rows` are the dialog above its options. Gemini offers to allow for good only with `enablePermanentToolApproval`. */
export function requestChoices(title: string, rows: Rows, options: readonly Option[]): Choice[] {
  const [allow, deny] = permissionChoices(keyOf(options, /^Allow once$/), keyOf(options, /^No, suggest/));
  if (!allow || !deny) return [];
  // After more of the sandbox is refused, the turn may go on, and then there is no place for a message.
  if (title.startsWith('To run [')) return [allow, deny];
  const scope = scopeOf(title, rows);
  const session = keyOf(options, /^Allow (?:tool )?for this session$/);
  const always = keyOf(options, /^Allow (?:this command|tool) for all\b/);
  return [
    allow,
    ...(scope && session
      ? [{ ...(scope.isAllEdits ? ALL_EDITS : FOR_SESSION), grants: scope.session, keys: session }]
      : []),
    ...(scope?.always && always
      ? [{ id: 'allow_always', label: 'Always allow', grants: scope.always, keys: always }]
      : []),
    { ...deny, takes_message: true, messageGoesAsPrompt: true },
  ];
}

/** Gemini's labels say how long an answer lasts, but not how much it covers. Null for a request where that is not known. */
function scopeOf(title: string, rows: Rows): Scope | null {
  const covering = (what: string): Scope => ({
    session: `${what}, until Gemini CLI exits`,
    always: `${what}, in any folder. ${SAVED}`,
  });
  if (title.startsWith('Allow execution of [Shell]?')) {
    return covering('The programs that this command runs, with any arguments');
  }
  // Gemini also offers to allow a file for good, but then asks again about the next write to it.
  if (title.startsWith('Apply this change?')) return { session: AUTO_EDIT, isAllEdits: true };
  const [, tool, server] = /^Allow execution of MCP tool "(.+)" from server "(.+)"\?/.exec(title) ?? [];
  if (tool) return covering(`Every call to ${server}’s tool ${tool}`);
  const call = rows.find((row) => row.startsWith('? '));
  return /^\? +WebFetch\b/.test(call ?? '') ? { session: covering('Every web fetch, from any address').session } : null;
}

/** Their keys are only right while the highlight is off the field for feedback, so `keySteps` gives these answers. */
export function planChoices(options: readonly Option[], takesKeys: boolean): Choice[] {
  const isKnown = options.some(({ key, label }) => /^(?:1 Yes, automatically|2 Yes, manually)/.test(`${key} ${label}`));
  if (!takesKeys || !isKnown) return [];
  return [
    { id: 'allow', label: 'Approve', grants: 'Leaves Plan mode and starts. Edits and commands still ask', keys: '2' },
    { id: 'allow_edits', label: 'Approve, and allow edits', grants: AUTO_EDIT, keys: '1' },
    { id: 'deny', label: 'Keep planning', takes_message: true, keys: '\x1b' },
  ];
}

export function trustChoices(options: readonly Option[]): Choice[] {
  const [trust, distrust] = [keyOf(options, /^Trust folder/), keyOf(options, /^Don't trust/)];
  if (!trust || !distrust) return [];
  const grants =
    'The settings, hooks and MCP servers of this folder and those inside it may run. Gemini CLI saves this in its trustedFolders.json';
  return [
    { id: 'allow', label: 'Trust', grants, keys: trust },
    { id: 'deny', label: 'Don’t trust', keys: distrust },
  ];
}
