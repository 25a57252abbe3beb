/** Claude Code's own phrases that its two screen modes share, or that both its screen and its hooks use. */

/** How Claude Code words a prompt that a hook kept from the model. A hook that exits with 2 is named by its command. */
const REFUSAL =
  /^(?:UserPromptSubmit\s+operation\s+blocked|Operation\s+stopped)\s+by\s+hook:?\s*(?:\[.*?\]:\s)?(.*?)(?:\n\nOriginal prompt:.*)?$/s;

/** The hook's own words, or null if this notice is about something else. */
export function refusalIn(notice: string): string | null {
  return REFUSAL.exec(notice)?.[1]?.trim() ?? null;
}

/** What Claude Code draws in the place of a long paste or a picture. */
export const MARKERS = /\[(?:Pasted\s+text|Image|\.{3}Truncated\s+text)\s+#\d+[\s\w+.]{0,40}\]/g;
