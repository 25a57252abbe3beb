/** Words put before a prompt that an agent would otherwise take for a command. */

/** Many agents run what follows `!` in a shell. Some, such as pi, trim the prompt first, so a space does not stop them. */
const SHELL_COMMAND = /^[\s\p{Cf}]*!/u;

export function messageFrom(sender: string): string {
  return `A message from ${sender}: `;
}

export function prefaceShellCommand(prompt: string, sender: string): string | null {
  return SHELL_COMMAND.test(prompt) ? messageFrom(sender) : null;
}
