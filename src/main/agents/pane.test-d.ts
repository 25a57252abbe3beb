/** Checked by the compiler: nothing that a pane or an occupant hands out leads to the automatic writer. */
import type { Guard } from '../admission/guard.ts';
import type { Writer } from '../terminal/writer.ts';
import type { HeadlessPane } from './headless-pane.ts';
import type { Occupant } from './occupant.ts';
import type { TerminalPane } from './terminal-pane.ts';

/** What one step from a value gives: a public member, or the result of a call. */
type Step<Value> = Value extends (...args: never[]) => infer Result
  ? Result
  : Value extends object
    ? Value[keyof Value]
    : never;
type Known<Value> = unknown extends Value ? never : Value;
type Next<Value> = Value extends unknown ? Known<Step<Value>> : never;
type Reachable<Value> = Value | Next<Value> | Next<Next<Value>> | Next<Next<Next<Value>>>;
type None<Found extends never> = Found;

export type NoWriter = None<Extract<Reachable<TerminalPane | HeadlessPane | Occupant>, Writer | Guard>>;

// @ts-expect-error The check does find a writer that is handed out.
export type Control = None<Extract<Reachable<{ terminal: { writer(): Writer } }>, Writer>>;
