/** The answers that Codex's dialogs offer, what each grants, and the key that picks it. */
import { FOR_SESSION } from '../asks.ts';
import { keyOf, permissionChoices } from '../dialog.ts';
import { chord } from '../keystroke.ts';
import type { Choice, Subject } from '../reading.ts';
import { entries, type Option, paragraphs, type Rows } from '../rows.ts';

export const OPTION = /^(?<pointer>[› ]) (?<key>\d+)\. (?<label>.*)/;

const ALWAYS = { id: 'allow_always', label: 'Always allow' };
const LEADS_TO_COMPOSER = { takes_message: true, messageGoesAsPrompt: true } as const;

/** `list` is the dialog from its first option down. An option whose end is out of view is not offered. */
export function approvalChoices(list: Rows, hint: string, subject: Subject): Choice[] {
  const labels = entries(paragraphs(list)[0] ?? [], (row) => OPTION.test(row)).map((rows) =>
    rows
      .filter((row) => !/^[↑↓]$/.test(row))
      .map((row) => row.trim())
      .join(' ')
      .replace(/^(?:› )?\d+\. /, ''),
  );
  // The shortcut in brackets is used, since the user's keymap may have given the option's number to another one.
  const shortcutOf = (pattern: RegExp): string | undefined =>
    keyNamed(/\(([^()]+)\)$/.exec(labels.find((label) => pattern.test(label)) ?? '')?.[1]);

  const forTurn = shortcutOf(/^Yes, grant these permissions for this turn/);
  const stops = shortcutOf(/^No, and tell/);
  const goesOn = shortcutOf(/^(?:No, continue|Deny|Cancel)\b/);
  // In a short window the option that denies may be out of view, and then the hint's key for cancelling is used.
  const cancels = keyNamed(/ or (.+) to cancel/.exec(hint)?.[1]);
  const [allow, deny] = permissionChoices(
    forTurn ?? shortcutOf(/^(?:Yes, (?:proceed|just this once)|Allow(?: {2}|$))/),
    stops ?? goesOn ?? cancels,
  );
  if (!allow || !deny) return [];

  const endsTurn = stops !== undefined || (goesOn === undefined && subject.kind !== 'tool');
  const forPrefix = /^Yes, and don't ask again for commands that start with `(.+)` \(/;
  const prefix = labels.map((label) => forPrefix.exec(label)?.[1]).find(Boolean);
  return [
    forTurn ? { ...allow, grants: 'These permissions, for the rest of this turn' } : allow,
    ...offered(shortcutOf(/^Yes, and don't ask again for these files/), {
      ...FOR_SESSION,
      grants: 'Every edit to these files, for the rest of this conversation',
    }),
    ...offered(shortcutOf(/^Yes, grant these permissions for this session/), {
      ...FOR_SESSION,
      grants: 'These permissions, for the rest of this conversation',
    }),
    ...offered(shortcutOf(forPrefix), {
      ...ALWAYS,
      grants: `Every command that starts with “${prefix}”, outside the sandbox and in any folder. Codex saves this in its rules/default.rules`,
    }),
    endsTurn ? { ...deny, ...LEADS_TO_COMPOSER } : deny,
  ];
}

/** For a call to an MCP server's tool. The turn goes on after a denial, so there is no place for a message. */
export function toolChoices(options: readonly Option[], tool: string): Choice[] {
  const [allow, deny] = permissionChoices(keyOf(options, /^Allow(?: {2}|$)/), keyOf(options, /^Cancel\b/));
  if (!allow || !deny) return [];
  return [
    allow,
    ...offered(keyOf(options, /^Allow for this session/), {
      ...FOR_SESSION,
      grants: `Every call to ${tool}, for the rest of this conversation`,
    }),
    ...offered(keyOf(options, /^Always allow/), {
      ...ALWAYS,
      grants: `Every call to ${tool}. Codex saves this in the config.toml that names the server`,
    }),
    deny,
  ];
}

export function planChoices(options: readonly Option[]): Choice[] {
  const [approve, stay] = [keyOf(options, /^Yes, implement this plan/), keyOf(options, /^No, stay in Plan mode/)];
  if (!approve || !stay) return [];
  return [
    {
      id: 'allow',
      label: 'Approve',
      grants: 'Leaves Plan mode and starts. Your permission settings stay',
      keys: approve,
    },
    { id: 'deny', label: 'Keep planning', keys: stay, ...LEADS_TO_COMPOSER },
  ];
}

/** Codex has no way to work in a folder that is not trusted, so the other answer is to quit. */
export function trustChoices(options: readonly Option[], hint: string): Choice[] {
  const [trust, quit] = [keyOf(options, /^Trust and continue/), keyNamed(/(\S+) quit\b/.exec(hint)?.[1])];
  if (!trust || !quit) return [];
  const grants = 'Codex may work here, and run what the folder’s own settings say. It saves this in its config.toml';
  return [
    { id: 'allow', label: 'Trust', grants, keys: trust },
    { id: 'deny', label: 'Quit Codex', keys: quit },
  ];
}

function offered(keys: string | undefined, option: Omit<Choice, 'keys'>): Choice[] {
  return keys === undefined ? [] : [{ ...option, keys }];
}

/** The bytes for a key as a hint names it, such as `y`, `^c` or `ctrl + a`. */
function keyNamed(name: string | undefined): string | undefined {
  const spelledOut = name?.replace(/\^(?=\S)/g, 'ctrl+').replaceAll(' + ', '+');
  return chord(spelledOut?.split(' ') ?? []);
}
