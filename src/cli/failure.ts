/** Every way that a command can fail, and the exit code by which a script tells them apart. */
import { CommanderError } from 'commander';
import type { ErrorCode } from '../shared/prompts.ts';
import { Refusal } from '../shared/refusal.ts';
import { describeIgnoredEnter } from '../shared/wording.ts';
import { NotRunning } from './client.ts';

export const EXITS = {
  error: { status: 1, meaning: 'any other failure, such as an unknown agent or a missing right' },
  usage: { status: 2, meaning: 'the arguments or the input are wrong' },
  not_ready: { status: 3, meaning: 'the policy refused the prompt, and nothing was written' },
  AGENT_BUSY: { status: 4, meaning: 'the interlock stopped it; the text may be parked in the agent' },
  timeout: { status: 5, meaning: 'the wait ran out; the work goes on' },
  failed: { status: 6, meaning: 'the turn, task or run did not complete' },
  not_running: { status: 7, meaning: 'Interlock is not running, or stopped meanwhile' },
  unconfirmed: { status: 8, meaning: 'Enter was pressed, but the agent has not shown that it took the prompt' },
  input_required: { status: 9, meaning: 'the task needs a decision or a follow-up' },
} as const;

type Kind = keyof typeof EXITS;

const KIND_OF_REFUSAL: Partial<Record<ErrorCode, Kind>> = {
  invalid_request: 'usage',
  not_ready: 'not_ready',
  pending_input: 'not_ready',
  pending_input_unknown: 'not_ready',
  draft_present: 'not_ready',
  AGENT_BUSY: 'AGENT_BUSY',
};

export class Failure extends Error {
  readonly kind: Kind;
  readonly details: object;
  /** The gateway's error code, where it gave one. */
  readonly code: string;

  constructor(kind: Kind, message: string, details: object = {}, code: string = kind) {
    super(message);
    this.kind = kind;
    this.details = details;
    this.code = code;
  }
}

/** Rethrows what is a fault of ours, so that its stack shows. */
export function failureOf(error: unknown): Failure {
  if (error instanceof Failure) return error;
  if (error instanceof NotRunning) return new Failure('not_running', error.message);
  if (error instanceof CommanderError) return new Failure('usage', error.message.replace(/^error: /, ''));
  if (error instanceof Refusal) {
    const { code, message, details } = error;
    const parked = details.paste_delivered ? ' The text is parked: use `interlock resume` or `interlock discard`.' : '';
    const entered = details.enter_written ? ` ${describeIgnoredEnter('the agent')}` : '';
    return new Failure(KIND_OF_REFUSAL[code] ?? 'error', message + parked + entered, details, code);
  }
  // The system's own refusals, such as a folder that cannot be written, name their cause too.
  if (error instanceof Error && 'syscall' in error) return new Failure('error', error.message);
  throw error;
}
