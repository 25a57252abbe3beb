/**
 * Claude Code's screen-reader mode. It is flat text, with no rule or indent to tell a real composer or dialog from a
 * quoted one, so each is known by the cursor resting in it.
 */
import type { Frame } from '../../terminal/frame.ts';
import { failure, INTERRUPTED, transcriptOf } from '../conversation.ts';
import { questionDialog, terminalOnly } from '../dialog.ts';
import { draftIn } from '../draft.ts';
import { type Choice, COLLAPSED_PASTE, type Composer, type Dialog, type Ending, type Subject } from '../reading.ts';
import { entries, lastMenu, type Rows, unwrapped, withoutTrailingBlanks } from '../rows.ts';
import type { Seen } from '../rules.ts';
import { allowOrDeny, FILE_REQUEST, PARKED_HINT } from './dialog.ts';
import { MARKERS } from './wording.ts';

const SPEAKER = /^(?:you|claude|tool|tool error|error): /;
const PROMPT = /^\$(?:\s|$)/;
/** The footer opens with the permission mode. A few notices may follow it. */
const MODE = /^(?:-- INSERT -- +)?(?:[\w'’]+ ){1,3}on(?:$| {2}| \()/;
const FOOTER_ROWS = 5;
const SPINNER = /^\p{Lu}[^…]{0,60}…(?:$| +\()/u;
const SUGGESTIONS = /^\[\d+ suggestions?\]$/;
const HEADING = /^(Permission Required|Question): (.*)/;
const OPTION = /^(?<key>\d+)\. (?<label>.*)/;
const LIVE = /^Select with numbers\b/;

interface ScreenReaderView {
  readonly seen: Omit<Seen, 'signal'>;
  readonly spinner: boolean;
  readonly footer: string;
}

export function screenReaderView(frame: Frame): ScreenReaderView | null {
  const lines = withoutTrailingBlanks(frame.lines);
  const { y, visible } = frame.cursor;
  if (!visible) return null;
  const asking = lines.findLastIndex((row, at) => at <= y && at >= y - 2 && LIVE.test(row));
  const input = inputIn(frame, lines);
  if (!input && asking < 0) return null;

  const above = lines.slice(0, input?.top ?? asking);
  const parked = above.findLastIndex((row, at) => at >= above.length - 2 && PARKED_HINT.test(row));
  // The dialog takes our keys only while nothing is typed after its colon: a digit of the user's would join ours.
  const armed = !input && lines[y]?.endsWith(':') === true;
  const dialog = !input || parked >= 0 ? dialogIn(above.slice(0, input ? parked : undefined), armed) : null;
  const status = above.findLastIndex((row, at) => at >= above.length - 3 && SPINNER.test(row));
  const said = entries(status < 0 ? above : above.slice(0, status), (row) => SPEAKER.test(row));
  const queued = queuedIn(said);
  const footer = unwrapped(input?.footer ?? []);
  return {
    spinner: status >= 0,
    footer,
    seen: {
      pendingInput: queued.length > 0 ? 'yes' : dialog ? 'unknown' : 'no',
      queued,
      composer: input?.composer ?? null,
      dialog,
      ending: status >= 0 || dialog ? null : endingOf(said.at(-1) ?? []),
      background: /\/tasks\b|↓ to manage|\b\d+ (?:shell|background)/.test(footer),
      transcript: transcriptOf(frame, said.slice(0, said.length - queued.length).flat()),
    },
  };
}

/** The composer starts at the first row that could be its `$`, so that no draft can pass for an empty composer. */
function inputIn(frame: Frame, lines: Rows): { top: number; footer: Rows; composer: Composer } | null {
  const { y } = frame.cursor;
  const listed = SUGGESTIONS.test(lines.at(-1) ?? '');
  const modeAbove = (prompt: number): number =>
    lines.findLastIndex((row, at) => at < prompt && at >= prompt - FOOTER_ROWS && MODE.test(row));
  const lastSaid = lines.findLastIndex((row) => SPEAKER.test(row));
  const prompts = lines.flatMap((row, at) => (at <= y && PROMPT.test(row) && (listed || modeAbove(at) >= 0) ? at : []));
  const prompt = prompts.find((at) => at > lastSaid) ?? prompts.at(-1);
  if (prompt === undefined || lines.slice(prompt).some((row) => LIVE.test(row))) return null;

  const top = modeAbove(prompt) < 0 ? prompt : modeAbove(prompt);
  const drawn = draftIn(frame, { top: prompt, bottom: lines.length - Number(listed), left: 0 }, MARKERS);
  const footer = lines.slice(top, prompt);
  const vim = footer.some((row) => row.startsWith('-- INSERT --')) ? ({ vimMode: 'insert' } as const) : {};
  const route = listed ? 'completion' : 'agent';
  return { top, footer, composer: { text: drawn.slice(1).trim(), clipped: false, route, ...vim } };
}

/** Only the last queued prompt says that it is queued. Any before it look like prompts that were sent. */
function queuedIn(said: readonly Rows[]): string[] {
  const [head = '', ...rest] = said.at(-1) ?? [];
  const waits = head.startsWith('you: ') && rest.some((row) => /^Queued +·/.test(row));
  return waits ? [head.slice('you: '.length).replace(MARKERS, COLLAPSED_PASTE)] : [];
}

function endingOf(entry: Rows): Ending | null {
  if (/^Interrupted · /.test(entry.at(-1) ?? '')) return INTERRUPTED;
  return entry[0]?.startsWith('error: ') ? failure(unwrapped(entry)) : null;
}

function dialogIn(rows: Rows, armed: boolean): Dialog {
  const menu = lastMenu(rows, OPTION);
  const top = rows.slice(0, menu?.top).findLastIndex((row) => HEADING.test(row));
  const [, kind, title = ''] = HEADING.exec(rows[top] ?? '') ?? [];
  const body = rows.slice(top + 1, menu?.top);
  const asks = body.findLastIndex((row) => row.startsWith('Do you want'));
  const quoted = body.slice(0, asks < 0 ? undefined : asks).map((row) => row.replace(/^> ?/, ''));
  const options = menu?.options ?? [];
  // Each option is typed as its number and Enter.
  const typed = (choice: Choice): Choice => ({ ...choice, keys: `${choice.keys}\r` });
  if (kind === 'Question') {
    const dialog = questionDialog(quoted, options.slice(0, -1), armed);
    return { ...dialog, choices: dialog.choices.map(typed) };
  }
  if (!kind || asks < 0) return terminalOnly('other', title || 'Claude Code waits for a choice', '');
  const choices = allowOrDeny(options).map(typed);
  const subject = subjectOf(title, quoted, unwrapped(body.slice(asks)));
  return { kind: 'permission', title, detail: quoted.join('\n'), choices, armed, subject };
}

function subjectOf(title: string, quoted: Rows, asks: string): Subject {
  const [, file] = FILE_REQUEST.exec(asks) ?? [];
  if (file) return { kind: 'files', paths: [file] };
  // A description may come before the command and is drawn just like it, so only the last row is sure to be the
  // command's.
  if (/^\w+ command\b/.test(title)) return { kind: 'command', rows: quoted.slice(-1), cut: 'start' };
  return { kind: 'tool', heading: title === 'Tool use' ? (quoted[0]?.split('(')[0] ?? '') : title };
}
