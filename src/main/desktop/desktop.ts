/** Puts the window, its notifications and its menus on top of a core, which it knows only by its table. */
import { Menu, nativeTheme } from 'electron';
import { hostOf, withoutHost } from '../../shared/host-names.ts';
import { Machines } from '../../shared/machines.ts';
import type { Showing } from '../../shared/notices.ts';
import { DEFAULT_SETTINGS, type SettingsView } from '../../shared/settings.ts';
import type { Pane } from '../agents/pane.ts';
import { Api } from '../api/api.ts';
import type { Service } from '../api/operation.ts';
import { connectTo } from '../api/relay.ts';
import { WINDOW } from '../rights/caller.ts';
import { followScheme } from '../terminal/colours.ts';
import type { LoadingWindow } from './loading-window.ts';
import { buildMenu } from './menu.ts';
import { Notifications } from './notifications.ts';
import { Placement } from './placement.ts';
import { type Exits, Quitting } from './quitting.ts';
import { type CoreConnection, WINDOW_TABLE } from './table.ts';
import { currentScheme, MainWindow } from './window.ts';

/** A core, in this process or in another. */
export interface Served {
  readonly service: Service;
  /** The panes that would end with this process. */
  ownPanes(): Pane[];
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
  open(served: Served, exits: Exits): () => void {
    const life = new AbortController();
    this.#open(served, exits, life.signal).catch((error) => life.signal.aborted || console.error(error));
    return () => {
      this.#window?.close();
      this.#window = undefined;
      life.abort();
    };
  }

  readonly complain = (message: string): void => {
    if (this.#window) this.#window.present({ kind: 'problem', message });
    else this.#problems.push(message);
  };

  async #open({ service, ownPanes }: Served, exits: Exits, until: AbortSignal): Promise<void> {
    const core: CoreConnection = connectTo(service, WINDOW, until);
    const [machines, settings] = [new Machines(), { current: DEFAULT_SETTINGS }];
    const { place } = await core.call('layout.place', {});
    const window: MainWindow = new MainWindow(
      this.#appRoot,
      new Placement(place, (now) => void core.call('layout.place', { now }).catch(() => {})),
      watcherOf(core, machines),
      () => withOwnTable(service, Api.of(WINDOW_TABLE, { core, settings, window })),
    );
    const applySettings = (view: SettingsView): void => {
      settings.current = view.settings;
      nativeTheme.themeSource = view.settings.theme;
      // A menu bar on Linux would take Alt and F10 from the terminals, so there the menu pops up when asked for.
      if (process.platform === 'darwin') Menu.setApplicationMenu(buildMenu(view.settings, window.runCommand));
    };
    // Before the window opens, so that it never flashes in the wrong theme.
    await core.follow('settings.follow', {}, applySettings, until);
    await core.follow('hosts.follow', {}, (hosts) => machines.see(hosts), until);
    const { news } = await core.call('notices.news', {});
    until.throwIfAborted();

    const notifications = new Notifications(core, machines, settings, window);
    const quitting = new Quitting({ ownPanes, hasHosts: () => machines.connected.length > 1 }, window, exits);
    until.addEventListener('abort', () => {
      quitting.dispose();
      notifications.dispose();
    });
    shareScheme(core, machines, until);
    window.show(this.#loading);
    [this.#window, this.#loading] = [window, undefined];
    if (news) window.tell({ kind: 'news', message: news });
    this.#problems.splice(0).forEach(this.complain);
  }
}

function withOwnTable(core: Service, own: Api): Service {
  const serviceFor = (name: string): Service => (Object.hasOwn(WINDOW_TABLE, name) ? own : core);
  return {
    call: (name, ...rest) => serviceFor(name).call(name, ...rest),
    follow: (name, ...rest) => serviceFor(name).follow(name, ...rest),
  };
}

/** Gives the way to tell each machine which of its own panes the user looks at. */
function watcherOf(core: CoreConnection, machines: Machines): (showing: Showing) => void {
  let last: AbortController | undefined;
  return (showing) => {
    const now = new AbortController();
    machines.each((host, linked) => {
      const own = (ids: string[]): string[] => ids.filter((id) => hostOf(id) === host).map(withoutHost);
      const [agents, [attended]] = [own(showing.agents), own(showing.attended ? [showing.attended] : [])];
      if (agents.length > 0)
        core
          .on(host)
          .follow('notices.watch', { agents, attended }, () => {}, linked)
          .catch(() => {});
    }, now.signal);
    // Afterwards, so that a pane that stays in view is never taken for one that the user has just turned to.
    last?.abort();
    last = now;
  };
}

/** A core with no window of its own answers its programs with this one's colours. */
function shareScheme(core: CoreConnection, machines: Machines, until: AbortSignal): void {
  machines.each((host, linked) => {
    const tell = (): void =>
      void core
        .on(host)
        .call('terminal.scheme', { scheme: currentScheme() })
        .catch(() => {});
    nativeTheme.on('updated', tell);
    linked.addEventListener('abort', () => nativeTheme.off('updated', tell));
    tell();
  }, until);
}
