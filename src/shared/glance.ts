/** What a pane is about and what it does now, in a few words. What its program does not report is null. */
import { z } from 'zod';

export const Glance = z.object({
  subject: z
    .string()
    .nullable()
    .describe(
      "The start of the agent's latest prompt. A slash command, or a reply such as `go on`, leaves it as it is",
    ),
  doing: z
    .string()
    .nullable()
    .describe("The agent's tool call that is under way, or a shell's command. Only the operator is told a shell's"),
  last_message: z.string().nullable().describe('The start of what the agent said last in its last turn'),
  since: z.iso
    .datetime()
    .nullable()
    .describe('When the agent began to work, to wait for a decision or to rest, or when the command or exit was seen'),
  ports: z.array(z.int()).describe("The TCP ports on which the pane's processes listen, lowest first"),
  urls: z.array(z.string()).describe("Where a browser on the pane's machine finds each of those ports"),
});
export type Glance = z.infer<typeof Glance>;

const LONGEST_LINE = 200;
/** A text can be megabytes long, and its start is taken for every frame. */
const MOST_READ = 10 * LONGEST_LINE;

/** The start of a text, on one line, with nothing that could act on a terminal or reorder it. Null if it is blank. */
export function startOf(text: string | null, longest = LONGEST_LINE): string | null {
  const line = (text ?? '')
    .slice(0, MOST_READ)
    .replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, ' ')
    .trim();
  if (line.length <= longest) return line.toWellFormed() || null;
  // The cut may have halved a character.
  const kept = line.slice(0, longest).replace(/\p{Cs}$/u, '');
  return `${kept.trimEnd().toWellFormed()}…`;
}

/** How long ago `since` was, in its largest unit. Seconds are left out, so that a list of these keeps still. */
export function ageOf(since: string, now: number): string {
  const minutes = Math.floor((now - Date.parse(since)) / 60_000);
  if (minutes < 1) return '<1m';
  if (minutes < 60) return `${minutes}m`;
  return minutes < 24 * 60 ? `${Math.floor(minutes / 60)}h` : `${Math.floor(minutes / (24 * 60))}d`;
}
