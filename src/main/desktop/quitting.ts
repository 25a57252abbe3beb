/** The app outlives its window: what closing it, opening it again and quitting do. */
import { app, dialog, Notification } from 'electron';
import { unfinishedWork } from '../../shared/unfinished.ts';
import type { Registry } from '../agents/registry.ts';
import type { MainWindow } from './window.ts';

const STOP_SIGNALS = ['SIGTERM', 'SIGINT', 'SIGHUP'];
const [QUIT, CANCEL] = [0, 1];

/** Lasts as long as the process. */
export class Quitting {
  readonly #agents: Registry;
  readonly #window: MainWindow;
  #stage: 'running' | 'asking' | 'quitting' = 'running';
  /** Holding it keeps its click handler from being collected. */
  #stillRunning: Notification | undefined;

  constructor(agents: Registry, window: MainWindow) {
    this.#agents = agents;
    this.#window = window;
    app.on('second-instance', this.#reopen).on('activate', this.#reopen);
    app.on('browser-window-created', () => this.#stillRunning?.close());
    app.on('window-all-closed', () => this.#carryOn());
    app.on('before-quit', (event) => {
      if (!this.#mayQuit()) event.preventDefault();
    });
    for (const signal of STOP_SIGNALS) process.on(signal, () => this.#quit());
  }

  readonly #reopen = (): void => {
    if (this.#stage !== 'quitting') this.#window.show();
  };

  #carryOn(): void {
    if (this.#agents.list().length === 0) {
      if (process.platform !== 'darwin') this.#quit();
      return;
    }
    const title = 'Interlock is still running';
    const body = 'Agents and queues carry on. Open Interlock again to see them, or to quit.';
    console.log(`${title}. ${body}`);
    this.#stillRunning = new Notification({ title, body, silent: true }).on('click', this.#reopen);
    this.#stillRunning.show();
  }

  #mayQuit(): boolean {
    if (this.#stage === 'running') {
      const running = this.#agents
        .list()
        .map((pane) => pane.view())
        .filter(({ exit_code }) => exit_code === null);
      const work = running.flatMap(unfinishedWork);
      if (work.length > 0) void this.#ask(work);
      else this.#stage = 'quitting';
    }
    if (this.#stage !== 'quitting') return false;
    this.#stillRunning?.close();
    return true;
  }

  async #ask(work: string[]): Promise<void> {
    this.#stage = 'asking';
    // A dialog with no window behind it would stop the main process on macOS, and every agent with it.
    const { response } = await dialog.showMessageBox(this.#window.show(), {
      type: 'question',
      message: 'Quit while work is in progress?',
      detail: `${work.join('\n')}\n\nQuitting stops every agent. To keep them running, close the window.`,
      buttons: ['Quit', 'Cancel'],
      defaultId: CANCEL,
      cancelId: CANCEL,
    });
    if (response === QUIT) this.#quit();
    else if (this.#stage === 'asking') this.#stage = 'running';
  }

  #quit(): void {
    this.#stage = 'quitting';
    app.quit();
  }
}
