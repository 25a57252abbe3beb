/**
 * Runs a test's code in the app's main process, for what Playwright cannot see or press: menus, dialogs, the window.
 *
 * Playwright's own `app.evaluate` is not safe for this. Node's inspector runs it at once, in the middle of whatever the
 * app is doing, and V8 holds its reply only weakly until the app's code returns. A collection meanwhile fails it with
 * "Resulting promise was garbage collected". So each script here starts and ends on a turn of the event loop of its own.
 */
import type { ElectronApplication } from '@playwright/test';

type Surroundings = typeof Electron.CrossProcessExports & {
  /** The app's one window. */
  window: Electron.BrowserWindow;
  /** Outlasts the script, so that what stands in for a part of Electron can leave word for a later one. */
  notes: Record<string, unknown>;
};

export type Script<Input, Result> = (surroundings: Surroundings, input: Input) => Result | Promise<Result>;

/** As with any `evaluate`, the script travels as text, and sees none of the test's variables. */
export function runInMain<Input, Result>(app: ElectronApplication, script: Script<Input, Result>, input?: Input) {
  const wrapped = new Function('electron', 'input', `return (${betweenTurns})(${script}, electron, input)`);
  return app.evaluate(wrapped as () => Promise<Result>, input);
}

async function betweenTurns(script: Script<unknown, unknown>, electron: Surroundings, input: unknown) {
  await new Promise(setImmediate);
  const kept = globalThis as { testNotes?: object };
  kept.testNotes ??= {};
  const [window] = electron.BrowserWindow.getAllWindows();
  const result = await script(Object.assign(Object.create(electron), { window, notes: kept.testNotes }), input);
  await new Promise(setImmediate);
  return result;
}
