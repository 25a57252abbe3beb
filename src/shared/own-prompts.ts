/** The prompts that Interlock words itself. They set an agent no new work, so none becomes what a pane is about. */

/** How a prompt begins that the user did not ask for. */
export const FROM_INTERLOCK = '[From Interlock, not the user]';

export const CONTINUATION =
  'A usage limit stopped your last turn. Continue with it, without repeating what is already done.';

export function isOwnPrompt(text: string): boolean {
  return text.startsWith(FROM_INTERLOCK) || text.startsWith(CONTINUATION);
}
