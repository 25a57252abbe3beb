/** Text from outside, made safe to hand to a program. */

/** A control character could end a bracketed paste early, and what follows it would run as typing. */
export function withoutControls(text: string): string {
  return text.replace(/[^\P{Cc}\t\r\n]/gu, '');
}

/** One word for a shell. Backslashes mean the same in bash, zsh and fish, which quotes do not. */
export function quotePath(path: string): string {
  return path.replace(/[^\w/.,:@+\-\u{a0}-\u{10ffff}]/gu, (character) => {
    if (!/\p{Cc}/u.test(character)) return `\\${character}`;
    const bytes = [...new TextEncoder().encode(character)];
    return `$'${bytes.map((byte) => `\\x${byte.toString(16).padStart(2, '0')}`).join('')}'`;
  });
}
