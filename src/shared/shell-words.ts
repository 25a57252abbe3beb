/** Text as one word of a shell's command line. */

/** For a script or a command that any POSIX shell will read. */
export function quoteForSh(word: string): string {
  return `'${word.replaceAll("'", `'\\''`)}'`;
}

/**
 * For typing at a prompt, so it holds no control character. Backslashes mean the same in bash, zsh and fish, which
 * quotes do not.
 */
export function quotePath(path: string): string {
  return path.replace(/[^\w/.,:@+\-\u{a0}-\u{10ffff}]/gu, (character) => {
    if (!/\p{Cc}/u.test(character)) return `\\${character}`;
    const bytes = [...new TextEncoder().encode(character)];
    return `$'${bytes.map((byte) => `\\x${byte.toString(16).padStart(2, '0')}`).join('')}'`;
  });
}
