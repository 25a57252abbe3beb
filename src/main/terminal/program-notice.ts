/** The notifications that any program can ask for, with OSC 9 or OSC 777. */

export interface ProgramNotice {
  /** Empty for OSC 9, which has none. */
  readonly title: string;
  readonly body: string;
}

/** More than a notification has room for. */
const LONGEST_TEXT = 500;

/** ConEmu gave `9;1` to `9;12` other meanings, such as progress and the working folder. */
export function noticeOfOsc9(payload: string): ProgramNotice | null {
  return /^([1-9]|1[0-2])(;|$)/.test(payload) ? null : notice('', payload);
}

export function noticeOfOsc777(payload: string): ProgramNotice | null {
  const [action, title = '', ...body] = payload.split(';');
  return action === 'notify' ? notice(title, body.join(';')) : null;
}

function notice(title: string, body: string): ProgramNotice | null {
  return title || body ? { title: clipped(title), body: clipped(body) } : null;
}

function clipped(text: string): string {
  return text.slice(0, LONGEST_TEXT).toWellFormed();
}
