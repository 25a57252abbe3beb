import type { z } from 'zod';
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

/** A refusal as a script gets it: with its facts in its words, and with one code for all input that is wrong. */
export function forScript({ code, message, details, facts }: Refusal): Refusal {
  const words = facts.length > 0 ? `${message} (${facts.join(', ')})` : message;
  return new Refusal(code === 'too_large' ? 'invalid_request' : code, words, details);
}

/** The value as the schema reads it, or a refusal that names each wrong field. */
export function validated<Value>(schema: z.ZodType<Value>, value: unknown): Value {
  const { success, data, error } = schema.safeParse(value);
  if (success) return data;
  const faults = error.issues.map(({ path, message }) => (path.length > 0 ? `${path.join('.')}: ${message}` : message));
  throw new Refusal('invalid_request', faults.join('; '));
}
