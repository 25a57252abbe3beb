/** Claude Code's own phrases that its two screen modes share, or that both its screen and its hooks use. */
import { ALL_EDITS } from '../asks.ts';

/** How Claude Code words a prompt that a hook kept from the model. A hook that exits with 2 is named by its command. */
const REFUSAL =
  /^(?:UserPromptSubmit\s+operation\s+blocked|Operation\s+stopped)\s+by\s+hook:?\s*(?:\[.*?\]:\s)?(.*?)(?:\n\nOriginal prompt:.*)?$/s;

/** The hook's own words, or null if this notice is about something else. */
export function refusalIn(notice: string): string | null {
  return REFUSAL.exec(notice)?.[1]?.trim() ?? null;
}

/** What Claude Code draws in the place of a long paste or a picture. */
export const MARKERS = /\[(?:Pasted\s+text|Image|\.{3}Truncated\s+text)\s+#\d+[\s\w+.]{0,40}\]/g;

export const TRUST_LABELS = { allow: 'Yes, I trust this folder', deny: 'No, exit' };

export const SAVED_IN_PROJECT = 'Saved in this project’s .claude/settings.local.json';
export const EDITS_GRANT = 'Edits and common file commands in the folder go unasked, until you change the mode';
export const ALLOW_EDITS = { ...ALL_EDITS, grants: EDITS_GRANT };

/** A rule that allows a command also lets the model run it outside Claude's sandbox, with no dialog. */
export function evenUnsandboxed(commands: string): string {
  return `${commands}, even outside a sandbox`;
}

/** `patterns` are those of rules for commands. */
export function commandsInWords(patterns: readonly string[]): string {
  const quoted = patterns.map((pattern) => `“${pattern}”`).join(' or ');
  return evenUnsandboxed(`Any command that matches ${quoted}`);
}
