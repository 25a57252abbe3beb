/** Text from outside, made safe to hand to a program. */

/** A control character could end a bracketed paste early, and what follows it would run as typing. */
export function withoutControls(text: string): string {
  return text.replace(/[^\P{Cc}\t\r\n]/gu, '');
}
