/** The exit code of a program that an earlier core started, since the system tells only a program's parent. */
export const UNKNOWN_EXIT = -1;

/** The code that a program is known to have failed with. */
export function failedWith(exitCode: number | null): number | null {
  return exitCode === 0 || exitCode === UNKNOWN_EXIT ? null : exitCode;
}

/** As in "api exited with code 1". */
export function describeExit(exitCode: number): string {
  return exitCode === UNKNOWN_EXIT ? 'exited' : `exited with code ${exitCode}`;
}
