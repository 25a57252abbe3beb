/** opencode's screen: the conversation, and under it the composer or a dialog. Menus float over both. */
import type { Tristate } from '../../../shared/state.ts';
import type { Frame } from '../../terminal/frame.ts';
import { failure, INTERRUPTED, promptRefused, transcriptOf } from '../conversation.ts';
import type { Dialog, Ending, Reading } from '../reading.ts';
import { lastParagraph, paragraphs, type Rows, unwrapped, withoutTrailingBlanks } from '../rows.ts';
import { applyRules, dialogRules, type Rule, type Seen } from '../rules.ts';
import { composerIn } from './composer.ts';
import { dialogIn, isRejection, REJECTION_RULE } from './dialog.ts';
import { EDGE, inside, layoutOf, toastIn, topOfBox, withoutToast } from './layout.ts';
import { miniIn } from './mini.ts';

/** The footer starts with this spinner for as long as the session is busy, with or without animations. */
const SPINNER = /^ +(?:[■⬝]{4}|\[⋯\])/;
/** The last row of a reply: the agent, the model and, once the reply is over, its time or `interrupted`. */
const SIGNATURE = /^ {5}▣ /;
const SIGNED_OFF = / · (?:\d[\d.]*(?:ms|[smhd])(?: \d+[smh])?|interrupted)$/;
const QUEUED_TAG = ' QUEUED';
/** All that opencode shows when a plugin throws on a prompt. What the plugin said goes only to its log. */
const NOT_SENT = /Failed.to.send.prompt/;
const REFUSAL = "Failed to send prompt. The reason is in opencode's log.";
const BOX_COLUMN = 2;
const TEXT_COLUMN = 5;

interface View {
  readonly seen: Seen;
  readonly overlay: boolean;
  /** A box in the composer's place, such as the foot of a sub-agent's conversation. */
  readonly panel: boolean;
  readonly spinner: boolean;
  /** A new conversation holds just its first prompt, and opencode is still getting ready to work on it. */
  readonly starting: boolean;
}

const RULES: readonly Rule<View>[] = [
  { name: 'opencode.overlay', activity: 'unknown', when: ({ overlay }) => overlay },
  { name: REJECTION_RULE, activity: 'blocked', when: ({ seen }) => isRejection(seen.dialog) },
  ...dialogRules('opencode'),
  { name: 'opencode.panel', activity: 'unknown', when: ({ panel }) => panel },
  { name: 'opencode.spinner', activity: 'working', when: ({ spinner }) => spinner },
  { name: 'opencode.starting', activity: 'working', when: ({ starting }) => starting },
  { name: 'opencode.misrouted', activity: 'unknown', when: ({ seen }) => seen.composer?.route === 'elsewhere' },
  { name: 'opencode.draft', activity: 'idle', when: ({ seen }) => seen.composer?.text },
  { name: 'opencode.idle', activity: 'idle', when: ({ seen }) => seen.composer },
];

export function read(frame: Frame): Reading {
  const { rows, covered, titled } = layoutOf(frame);
  const found = composerIn(frame, rows);
  const overlay = covered || (titled && !found?.focused);
  const box = overlay ? null : found;
  const panel = overlay || box ? null : panelIn(frame, rows);
  const mini = overlay || box || panel ? null : miniIn(frame);
  if (mini) return applyRules(RULES, { seen: mini.seen, spinner: mini.busy, overlay, panel: false, starting: false });

  const conversation = withoutTrailingBlanks(withoutToast(rows.slice(0, box?.top ?? panel?.top ?? 0)));
  const spinner = SPINNER.test(box?.footer ?? '');
  const queued = queuedIn(conversation);
  const resting = box !== null && !spinner;
  const refusal = resting && toastIn(rows).some((row) => NOT_SENT.test(row)) ? REFUSAL : null;
  // While the notice of a refusal is up, the next prompt's refusal could not be told from it. `unknown` makes that
  // prompt wait.
  const queueAtRest = refusal ? 'unknown' : 'no';
  const ending = resting ? endingOf(frame, conversation) : null;
  return applyRules(RULES, {
    seen: {
      pendingInput: resting ? queueAtRest : queued.length > 0 ? 'yes' : box ? queueOutOfView(conversation) : 'unknown',
      queued: resting ? [] : queued,
      composer: box?.composer ?? null,
      dialog: panel?.dialog ?? null,
      ending: refusal && !isBox(lastParagraph(conversation)) ? promptRefused(refusal) : ending,
      signal: null,
      background: conversation.some((row) => /^ {5}[\u2801-\u28ff] .* Task \(background\)/.test(row)),
      transcript: transcriptOf(frame, refusal ? [...conversation, refusal] : conversation),
    },
    overlay,
    panel: panel !== null,
    spinner,
    starting: box !== null && isFirstPrompt(conversation),
  });
}

function panelIn(frame: Frame, rows: Rows): { top: number; dialog: Dialog | null } | null {
  const bottom = withoutTrailingBlanks(rows).length;
  const top = topOfBox(rows, bottom - 1, BOX_COLUMN);
  if (top >= bottom) return null;
  const dialog = dialogIn({
    rows: inside(rows.slice(top, bottom)),
    editing: frame.cursor.visible,
    cells: (y) => frame.cells(top + y),
  });
  return { top, dialog };
}

function isBox(paragraph: Rows): boolean {
  return paragraph.length > 0 && paragraph.every((row) => row[BOX_COLUMN] === EDGE);
}

/** Whether this box is a new conversation's first prompt. Undoing the first prompt leaves a box too. */
function isFirstPrompt([margin, ...rest]: Rows): boolean {
  return margin === '' && isBox(rest) && !rest.some((row) => row.includes('/redo'));
}

/** A queued prompt stands in the conversation like any other, with a tag as its last row. */
function queuedIn(conversation: Rows): string[] {
  const boxes = paragraphs(conversation)
    .filter(isBox)
    .map((box) => withoutTrailingBlanks(inside(box)));
  return boxes.filter((box) => box.at(-1) === QUEUED_TAG).map((box) => box.slice(0, -1).join('\n').trim());
}

/** The queue follows the newest reply, so it is surely empty only if that reply's end is the last thing in view. */
function queueOutOfView(conversation: Rows): Tristate {
  const last = lastParagraph(conversation);
  return SIGNATURE.test(last[0] ?? '') && !SIGNED_OFF.test(unwrapped(last)) ? 'no' : 'unknown';
}

function endingOf(frame: Frame, conversation: Rows): Ending | null {
  const signature = lastParagraph(conversation);
  if (!SIGNATURE.test(signature[0] ?? '')) return null;
  if (unwrapped(signature).endsWith('· interrupted')) return INTERRUPTED;

  // An error is a box like a prompt's or a tool's, but all of it is as muted as the model's name.
  const signedAt = conversation.length - signature.length;
  const above = withoutTrailingBlanks(conversation.slice(0, signedAt));
  const box = lastParagraph(above);
  const muted = frame.cells(signedAt).find(({ text }) => text === '·')?.color;
  const isMuted = (row: string, y: number): boolean =>
    !row[TEXT_COLUMN]?.trim() || frame.cells(above.length - box.length + y)[TEXT_COLUMN]?.color === muted;
  const message = isBox(box) && box.every(isMuted) ? unwrapped(inside(box)) : '';
  // A tool's box has a muted heading, which may be all that it has.
  return /^(?:$|[#←⚙] )/.test(message) ? null : failure(message);
}
