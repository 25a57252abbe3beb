import type { ErrorCode, RefusalDetails } from './prompts.ts';

/** A request that Interlock declines, and why. Anything else that is thrown is a fault of ours. */
export class Refusal extends Error {
  readonly code: ErrorCode;
  readonly details: RefusalDetails;
  /** The tracked facts behind the message, such as `stability.stable=false`. */
  readonly facts: string[];

  constructor(code: ErrorCode, message: string, details: RefusalDetails = {}, facts: string[] = []) {
    super(message);
    this.code = code;
    this.details = details;
    this.facts = facts;
  }
}
