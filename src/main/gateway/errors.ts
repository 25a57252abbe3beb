/** How a refusal looks over HTTP. */
import { z } from 'zod';
import { AdmissionPolicy, ErrorCode, RefusalDetails } from '../../shared/prompts.ts';
import { forScript, Refusal } from '../../shared/refusal.ts';

export const ErrorReply = z.object({
  detail: z.object({
    status: z.literal('error'),
    action: z.string().optional(),
    sent: z.literal(false).optional(),
    admission_policy: AdmissionPolicy.nullish(),
    error_code: z.enum([...ErrorCode.exclude(['too_large']).options, 'internal']),
    detail: z.string(),
    details: RefusalDetails,
  }),
});

const STATUS: Record<ErrorCode, number> = {
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  no_such_agent: 404,
  conflict: 409,
  not_ready: 409,
  pending_input: 409,
  pending_input_unknown: 409,
  draft_present: 409,
  AGENT_BUSY: 409,
  too_large: 413,
  invalid_request: 422,
  unavailable: 503,
};

export function errorResponse(error: unknown, fields: object = {}): Response {
  if (!(error instanceof Refusal)) {
    console.error(error);
    const detail = { status: 'error', ...fields, error_code: 'internal', detail: String(error), details: {} };
    return Response.json({ detail }, { status: 500 });
  }
  const { code, message, details } = forScript(error);
  const detail = { status: 'error', ...fields, error_code: code, detail: message, details };
  return Response.json({ detail }, { status: STATUS[error.code] });
}
