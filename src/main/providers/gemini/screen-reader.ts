/**
 * Gemini CLI's screen-reader mode, which has no borders or indents, and the footer between what is finished and what is
 * not. Its parts are put in the shapes that the other modes draw, so that the same rules read them.
 */
import type { Frame } from '../../terminal/frame.ts';
import { draftIn } from '../draft.ts';
import { type Rows, withoutTrailingBlanks } from '../rows.ts';
import { APPROVAL_MODE, composerOf, MARKERS, shellHasKeys } from './composer.ts';
import { NO_PARTS, type Parts } from './layout.ts';

const GLYPH = /^(?:> ?|Accepting edits|Plan mode|YOLO mode|(Shell mode|\(r:\)))(?: |$)/;
/** The approval mode and the status may each wrap, or have a row beside them. */
const NEARBY_ROWS = 3;
const AT_WORK = /^responding\b|\(esc to|Shell awaiting input/;
const QUEUE_HEADING = 'Queued (press ↑ to edit):';
const FOOTER = /^(?:You are currently in screen reader|(?:\[[A-Z]+\] )?workspace \(|\[(?:INSERT|NORMAL)\])/;
const ENTRY = /^(?:[ℹ⚠✕] |Model: )/;
const CALL = /^(?:Success|Error|Canceled): /;
const HEADING = /^(?:\? \w+ {2}|Action Required|Answer Questions|Ready to start implementation\?)/;
const OPTION = /^(\(checked\) )?(\d+\. .*)/;
/** How much is shown of a menu whose start is not known. */
const MENU_CONTEXT_ROWS = 6;

export function screenReaderParts(frame: Frame): Parts {
  const lines = withoutTrailingBlanks(frame.lines);
  const glyphUnder = (mode: number): number =>
    lines.slice(mode, mode + 1 + NEARBY_ROWS).findIndex((row) => GLYPH.test(row));
  const mode = lines.findLastIndex((row, y) => APPROVAL_MODE.test(row) && glyphUnder(y) > 0);
  // A reply may quote a composer, but the real one would be under any dialog.
  const box = boxIn(lines.slice(mode + 1));
  if (mode < 0 || box) return { ...NO_PARTS, conversation: conversationIn(lines, frame.cols), box };

  const top = mode + glyphUnder(mode);
  const [glyph = '', elsewhere] = GLYPH.exec(lines[top] ?? '') ?? [];
  const drawn = draftIn(frame, { top, bottom: lines.length, left: 0 }, MARKERS).slice(glyph.length);
  const status = lines.slice(0, mode).findLastIndex((row, y) => y >= mode - NEARBY_ROWS && AT_WORK.test(row));
  const queue = lines.slice(0, mode).lastIndexOf(QUEUE_HEADING);
  const focused = shellHasKeys(lines.slice(0, mode));
  return {
    ...NO_PARTS,
    conversation: conversationIn(lines.slice(0, queue < 0 ? mode : queue), frame.cols),
    queued: queue < 0 ? [] : lines.slice(queue + 1, status < 0 ? mode : status),
    seesQueue: mode >= NEARBY_ROWS,
    working: status >= 0,
    composer: composerOf(drawn, lines.length - top, elsewhere || focused ? 'elsewhere' : 'agent'),
  };
}

function conversationIn(rows: Rows, cols: number): Rows {
  const footer = rows.findIndex((row) => FOOTER.test(row));
  // The terminal wraps what is finished, in the middle of a word.
  const text = (footer < 0 ? rows : rows.slice(0, footer))
    .map((row) => (row.length < cols ? `${row}\n` : row))
    .join('');
  return text.split('\n').map((row) => {
    if (row.startsWith('User: ')) return `> ${row}`;
    return CALL.test(row) ? `╰ ${row}` : ENTRY.test(row) ? row : `  ${row}`;
  });
}

function boxIn(lines: Rows): Rows | null {
  const checked = lines.findLastIndex((row) => OPTION.exec(row)?.[1]);
  const heading = lines.findLastIndex((row) => HEADING.test(row));
  const [title = '', ...body] = lines.slice(heading < 0 ? Math.max(checked - MENU_CONTEXT_ROWS, 0) : heading);
  // A question's options are not drawn, and no key picks one.
  const question = heading < 0 ? null : /^Question \d+ of \d+: (.*)/s.exec(body.join('\n'))?.[1];
  if (question) return [title, '', ...question.split('\n')];
  if (checked < Math.max(heading, 0)) return null;

  const rows = body.map((row) => row.replace(OPTION, (_, on, option) => `${on ? '●' : ' '} ${option}`));
  if (heading < 0) return ['Gemini CLI waits for a choice', '', title, ...rows];
  const asked = body.findLastIndex((row) => /^(?:Allow execution of|To run) \[Shell\]/.test(row));
  if (asked < 0) return [title, '', ...rows];
  return [title, '╭', ...body.slice(0, asked).map((row) => `│ ${row}`), '╰', ...rows.slice(asked)];
}
