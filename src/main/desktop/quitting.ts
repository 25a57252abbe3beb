/** The app outlives its window, and the panes can outlive the app: what closing, opening again and quitting do. */
import { app, dialog, Notification } from 'electron';
import { speltLine } from '../../shared/hidden-characters.ts';
import { unfinishedWork } from '../../shared/unfinished.ts';
import type { Pane } from '../agents/pane.ts';
import { childNamesOf } from '../terminal/processes.ts';
import { type Install, upgradeTo } from './install.ts';
import type { MainWindow } from './window.ts';

const BUTTONS = ['Keep them running', 'End them', 'Cancel'];
const [KEEP, END, CANCEL] = [0, 1, 2];
const MOST_LISTED = 8;
const CHOICES = [
  'Keep them running: agents, queues and commands go on, with no window and no notifications, until you open ' +
    'Interlock again or run “interlock stop”.',
  'End them: turns and commands stop now. The panes and their conversations come back when you next open Interlock.',
];

/** What the process around the core does when the app is to go. */
export interface Exits {
  stop(): void;
  leave(): Promise<void>;
  restart(cli: readonly string[]): Promise<unknown>;
}

/** What goes on behind the window. */
interface Work {
  /** The panes that would end with this process. */
  ownPanes(): Pane[];
  /** Other machines are connected, whose notifications this process shows. */
  hasHosts(): boolean;
}

export class Quitting {
  readonly #work: Work;
  readonly #window: MainWindow;
  readonly #exits: Exits;
  readonly #undo = new DisposableStack();
  #isAsking = false;
  /** Holding it keeps its click handler from being collected. */
  #stillRunning: Notification | undefined;

  constructor(work: Work, window: MainWindow, exits: Exits) {
    this.#work = work;
    this.#window = window;
    this.#exits = exits;
    this.#on('second-instance', (_event, _argv, _cwd, opened) => this.#reopen(opened as Install | null));
    this.#on('activate', () => this.#reopen());
    this.#on('browser-window-created', () => this.#stillRunning?.close());
    this.#on('window-all-closed', () => this.#carryOn());
    this.#on('before-quit', () => void this.#quit());
  }

  dispose(): void {
    this.#undo.dispose();
    this.#stillRunning?.close();
  }

  #on(event: string, listener: (...details: unknown[]) => void): void {
    const events: NodeJS.EventEmitter = app;
    events.on(event, listener);
    this.#undo.defer(() => void events.off(event, listener));
  }

  /** Opening the app after an upgrade gives the panes to the new version. This core cannot load that one's page. */
  #reopen(opened?: Install | null): void {
    const upgrade = upgradeTo(opened);
    if (upgrade) this.#exits.restart(upgrade).catch(this.#complain);
    else this.#window.show();
  }

  #carryOn(): void {
    if (this.#work.ownPanes().length === 0 && !this.#work.hasHosts()) {
      if (process.platform !== 'darwin') this.#exits.stop();
      return;
    }
    const title = 'Interlock is still running';
    const body = 'Agents and queues carry on. Open Interlock again to see them, or to quit.';
    console.log(`${title}. ${body}`);
    this.#stillRunning = new Notification({ title, body, silent: true }).on('click', () => this.#reopen());
    this.#stillRunning.show();
  }

  async #quit(): Promise<void> {
    if (this.#isAsking) return;
    const running = this.#work.ownPanes().flatMap(whatRunsIn);
    if (running.length === 0) return this.#exits.stop();
    this.#isAsking = true;
    const more = running.length > MOST_LISTED ? [`And ${running.length - MOST_LISTED} more.`] : [];
    // A dialog with no window behind it would stop the main process on macOS, and every agent with it.
    const { response } = await dialog.showMessageBox(this.#window.show(), {
      type: 'question',
      title: 'Quit Interlock',
      message: 'Keep your agents running after you quit?',
      detail: [[...running.slice(0, MOST_LISTED), ...more].join('\n'), ...CHOICES].join('\n\n'),
      buttons: BUTTONS,
      defaultId: KEEP,
      cancelId: CANCEL,
    });
    this.#isAsking = false;
    if (response === END) this.#exits.stop();
    if (response === KEEP) await this.#exits.leave().catch(this.#complain);
  }

  readonly #complain = ({ message }: Error): void => this.#window.present({ kind: 'problem', message });
}

/** A sentence for each thing that quitting could end. A shell at its prompt has none. */
function whatRunsIn(pane: Pane): string[] {
  const view = pane.view();
  if (view.exit_code !== null) return [];
  const work = unfinishedWork(view);
  if (work.length > 0) return work;
  if (view.is_agent) return [`${view.name} is idle.`];
  const [command] = pane.isOwnShell ? childNamesOf(view.pid) : [''];
  return command === undefined ? [] : [`${view.name} is running ${speltLine(command) || 'a command'}.`];
}
