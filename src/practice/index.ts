/** The practice agent: a scripted stand-in for a coding agent. It has no model, runs nothing and touches no files. */
import { randomUUID } from 'node:crypto';
import { parseArgs } from 'node:util';
import { Agent } from './agent.ts';
import { hookPoster } from './hook-poster.ts';
import { type Key, KeyDecoder } from './keys.ts';
import { Painter } from './painter.ts';
import { SPINNER_MS } from './panel.ts';
import { reportTask } from './task-report.ts';

/** The rest of an escape sequence follows its ESC within this time. */
const ESCAPE_MS = 50;
const TITLE = '\x1b]0;Practice agent\x07';
const BRACKETED_PASTE = { on: '\x1b[?2004h', off: '\x1b[?2004l' };

const { stdin, stdout } = process;
const { resume } = options();
const hook = hookPoster(resume ?? randomUUID(), process.env);
const agent = new Agent({ hook, report: (summary) => reportTask(summary, process.env), changed: paintSoon, exit });
const decoder = new KeyDecoder();
const painter = new Painter();
let paintIsDue = false;
let spinning: NodeJS.Timeout | undefined;
let leaving = false;

function options(): { resume?: string } {
  try {
    if (!stdin.isTTY || !stdout.isTTY) throw new Error('It needs a terminal');
    return parseArgs({ options: { resume: { type: 'string' } } }).values;
  } catch (error) {
    console.error(`The practice agent cannot start. ${(error as Error).message}.`);
    process.exit(2);
  }
}

/** All that changes in one go is drawn in one frame, so a paste that opens a dialog is never echoed first. */
function paintSoon(): void {
  if (paintIsDue) return;
  paintIsDue = true;
  setImmediate(() => {
    paintIsDue = false;
    clearTimeout(spinning);
    if (leaving) return;
    const { entries, view } = agent;
    stdout.write(painter.paint(entries, view, { cols: stdout.columns, rows: stdout.rows }));
    if (view.activity && !view.dialog) spinning = setTimeout(paintSoon, SPINNER_MS);
  });
}

function press(keys: Key[]): void {
  for (const key of keys) if (!leaving) agent.press(key);
}

function exit(): void {
  leaving = true;
  stdout.write(painter.leave() + BRACKETED_PASTE.off);
  void hook({ event: 'session_end' }).then(() => process.exit(0));
}

const pause = setTimeout(() => press(decoder.pause()), ESCAPE_MS);
stdin.setRawMode(true).setEncoding('utf8');
stdout.write(TITLE + BRACKETED_PASTE.on);
await hook({ event: 'session_start' });

stdin.on('data', (input: string) => {
  press(decoder.decode(input));
  pause.refresh();
});
stdin.on('end', () => process.exit(0));
stdout.on('resize', paintSoon);
if (resume) agent.print({ kind: 'note', text: `Resumed conversation ${resume}.` });
paintSoon();
