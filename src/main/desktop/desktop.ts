/** Puts the window, its notifications and its menus on top of a running core. */
import { Menu, nativeTheme } from 'electron';
import type { Registry } from '../agents/registry.ts';
import type { Api } from '../api/api.ts';
import type { Attention } from '../attention/attention.ts';
import type { Keeper } from '../keeper/keeper.ts';
import type { SettingsFile } from '../settings/file.ts';
import type { Store } from '../store/store.ts';
import { followScheme } from '../terminal/colours.ts';
import type { LoadingWindow } from './loading-window.ts';
import { buildMenu } from './menu.ts';
import { Notifications } from './notifications.ts';
import { Placement } from './placement.ts';
import { type Exits, Quitting } from './quitting.ts';
import { WINDOW_TABLE } from './table.ts';
import { currentScheme, MainWindow } from './window.ts';

/** What the desktop needs of a core. */
interface Served {
  readonly api: Api;
  readonly agents: Registry;
  readonly attention: Attention;
  readonly settings: SettingsFile;
  readonly store: Store;
  readonly keeper: Keeper;
}

export class Desktop {
  readonly #appRoot: string;
  /** The first window, until there is a core for it. */
  #loading: LoadingWindow | undefined;
  #window: MainWindow | undefined;
  /** What could not be told, for want of a core. */
  readonly #problems: string[] = [];

  /** Make it before a pane opens, since its program may ask for the colours at once. */
  constructor(appRoot: string, loading: LoadingWindow) {
    this.#appRoot = appRoot;
    this.#loading = loading;
    followScheme(currentScheme);
  }

  /** Returns the way to let go of the core, before it closes. */
  open({ api, agents, attention, settings, store, keeper }: Served, exits: Exits): () => void {
    const window: MainWindow = new MainWindow(this.#appRoot, new Placement(store), attention, () =>
      api.with(WINDOW_TABLE, { agents, settings, window }),
    );
    const notifications = new Notifications(attention, settings, window);
    const quitting = new Quitting(agents, window, exits);

    const applySettings = (): void => {
      nativeTheme.themeSource = settings.current.theme;
      // A menu bar on Linux would take Alt and F10 from the terminals, so there the menu pops up when asked for.
      if (process.platform === 'darwin') Menu.setApplicationMenu(buildMenu(settings.current, window.runCommand));
    };
    // Before the window opens, so that it never flashes in the wrong theme.
    applySettings();
    settings.changed.on(applySettings);

    window.show(this.#loading);
    [this.#window, this.#loading] = [window, undefined];
    const news = attention.takeNews();
    if (news) window.tell({ kind: 'news', message: news });
    for (const problem of [store.notice ?? [], this.#problems.splice(0)].flat()) this.complain(problem);
    keeper.failed.on((problem) => this.complain(problem));
    return () => {
      this.#window = undefined;
      quitting.dispose();
      notifications.dispose();
      window.close();
    };
  }

  complain(message: string): void {
    if (this.#window) this.#window.present({ kind: 'problem', message });
    else this.#problems.push(message);
  }
}
